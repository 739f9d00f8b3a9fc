import { useRouter } from "next/navigation";
import { api } from "../_ui/api";

/** Calls the API, and then has the page read what it shows again. */
export function useChange(): typeof api {
  const router = useRouter();
  return async <Reply>(...call: Parameters<typeof api>) => {
    const reply = await api<Reply>(...call);
    router.refresh();
    return reply;
  };
}

/** An address under `/api/admin`, from parts that may hold any character. */
export function adminApi(...parts: string[]): string {
  return `/api/admin/${parts.map(encodeURIComponent).join("/")}`;
}
