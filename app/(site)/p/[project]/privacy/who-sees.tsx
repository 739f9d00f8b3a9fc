import Link from "next/link";
import type { ReactElement } from "react";
import { ButtonLink } from "@/app/_ui/button";
import { plural } from "@/app/_ui/format";
import { LEVEL_WORDS } from "@/app/_ui/level-badge";
import { Section } from "@/app/_ui/page-header";
import { audiencesOf, decidingApprovers } from "@/lib/access/audiences";
import { peopleIn } from "@/lib/access/audit/readers";
import type { UserViewer } from "@/lib/access/viewer";
import type { Rows } from "@/lib/db/client";
import { LEVELS, reaches, type Level } from "@/lib/levels/level";
import { ChangeList, CloseLabel } from "./audience-changes";
import { labelInWords } from "./label-words";
import { OpenLabel } from "./open-label";
import { Setting, Settings } from "./setting";

const NAMED_PEOPLE = 4;

const SEES: Record<Level, string> = {
  names: "Steps, models, tools and timing. No prompt, answer or cost.",
  usage: "The same, with tokens and cost. No prompt or answer.",
  bodies: "Everything, with prompts, answers and tool data.",
};

function peopleInWords(people: readonly string[]): string {
  if (people.length === 0) return "Nobody is at this level.";
  const more = people.length - NAMED_PEOPLE;
  return people.slice(0, NAMED_PEOPLE).join(", ") + (more > 0 ? ` and ${plural(more, "other")}` : "");
}

function linksInWords({ linkCeiling, ceiling }: Rows.Project): string {
  if (linkCeiling === null || ceiling === null) return "None are allowed.";
  return linkCeiling === "bodies" && ceiling === "bodies"
    ? "Members can share a run up to their own level. At bodies they can also share only what was said and answered."
    : `Members can share a run up to ${reaches(ceiling, linkCeiling) ? linkCeiling : ceiling}, and never above their own level.`;
}

function AdminLink({ href, what }: { href: string; what: string }): ReactElement {
  return (
    <ButtonLink size="sm" href={href} prefetch={false} aria-label={`Change ${what}`}>
      Change
    </ButtonLink>
  );
}

interface WhoSeesProps {
  viewer: UserViewer;
  project: Rows.Project;
  level: Level | null;
}

export async function WhoSees({ viewer, project, level }: WhoSeesProps): Promise<ReactElement> {
  const { name, ceiling } = project;
  const { admin } = viewer;
  const { open_labels, embed_origins, approvers } = await audiencesOf(name);
  const deciding = await decidingApprovers(name);
  const unable = approvers.filter((email) => !deciding.includes(email));
  const people = admin ? await peopleIn(viewer, name) : [];
  const at = (one: Level): string[] => people.flatMap((person) => (person.level === one ? person.email : []));
  const opened = Object.entries(open_labels);
  return (
    <Section title="Who sees what">
      <Settings>
        {LEVELS.map((one) => (
          <Setting
            key={one}
            name={LEVEL_WORDS[one].label}
            action={admin && <AdminLink href="/admin/access" what={`who has ${one}`} />}
          >
            {reaches(ceiling, one) ? SEES[one] : "Nobody can have it, since it is above the project’s ceiling."}
            {one === level && <span className="font-medium text-ink"> This is your level.</span>}
            {admin && reaches(ceiling, one) && (
              <span className="block text-xs text-faint">{peopleInWords(at(one))}</span>
            )}
          </Setting>
        ))}
        <Setting
          name="Opened labels"
          action={
            admin && (
              <OpenLabel
                project={name}
                seesValues={level === "bodies"}
                people={{ names: at("names"), usage: at("usage") }}
              />
            )
          }
        >
          {opened.length === 0 ? (
            "None. End users, tags, releases, environments and metadata show only at bodies."
          ) : (
            <ul>
              {opened.map(([label, from]) => (
                <li key={label}>
                  <span className="text-ink">{labelInWords(label)}</span>: from {from}.{" "}
                  {admin && <CloseLabel project={name} label={label} />}
                </li>
              ))}
            </ul>
          )}
        </Setting>
        <Setting
          name="Asking for more"
          action={admin && <ChangeList project={name} list="approvers" items={approvers} />}
        >
          A member can ask to see one run or its thread for a while.{" "}
          {deciding.length === 0
            ? "An admin decides."
            : `An admin decides, or ${deciding.join(", ")} up to their own level.`}{" "}
          <Link href="/requests" prefetch={false} className="link">
            See the requests
          </Link>
          {admin && unable.length > 0 && (
            <span className="block text-xs text-warn">
              {unable.join(", ")} cannot decide, being disabled or below usage here.
            </span>
          )}
        </Setting>
        <Setting name="Share links" action={admin && <AdminLink href="/admin/projects" what="the limit for links" />}>
          {linksInWords(project)}
        </Setting>
        <Setting
          name="Embedding"
          action={admin && <ChangeList project={name} list="embed_origins" items={embed_origins} />}
        >
          {embed_origins.length === 0
            ? "No other site can frame a link, or read one from a browser."
            : `Pages of ${embed_origins.join(", ")} can frame a link, or read one from a browser.`}
        </Setting>
      </Settings>
    </Section>
  );
}
