/** The admin navigation, in order. */
export const ADMIN_SECTIONS = [
  { href: "/admin/people", label: "People" },
  { href: "/admin/teams", label: "Teams" },
  { href: "/admin/access", label: "Access" },
  { href: "/admin/projects", label: "Projects" },
  { href: "/admin/keys", label: "Keys" },
  { href: "/admin/links", label: "Links" },
  { href: "/admin/audit", label: "Audit" },
  { href: "/admin/prices", label: "Prices" },
  { href: "/admin/storage", label: "Storage" },
];
