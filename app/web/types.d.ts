// The parts of the HTTP API's answers that the dashboard reads. /v1/openapi.json has them in full.

type Child = Node | string | number | null | undefined | false | Child[];
type Galaxy = "people" | "places" | "events" | "interests" | "projects";
type Point = { x: number; y: number };
type Circle = Point & { r: number };
type Box = Point & { w: number; h: number };

type Star = { id: string; at: string; speaker: string | null; text: string | null };
type Constellation = {
  id: string;
  type: string;
  title: string;
  status: string;
  galaxy: Galaxy;
  seat: number;
  size: number;
  weight: number;
  appeared_at: string;
  closed_at: string | null;
  merged_at: string | null;
  merged_into: string | null;
  stars: string[];
};
type Bridge = { source: string; target: string; type: string | null; shared: number; appeared_at: string };
type Sky = {
  space: string;
  generation: number;
  as_of: string | null;
  timezone: string | null;
  owner: string | null;
  assistant: string | null;
  events: number;
  half_life_days: number;
  seats: Record<Galaxy, number>;
  constellations: Constellation[];
  bridges: Bridge[];
  stars: Star[];
};

/** A star in its place. `from` is the point that its line leads to. Times are in milliseconds. */
type Dot = Point & { id: string; at: number; from: Point | null; home: Figure | null };
/** A constellation in its place. */
type Figure = Constellation & Circle & { born: number; closed: number; merged: number; dots: Dot[] };
/** What a search found: its stars, the constellations that are or hold a hit, and the paths between. */
type Lit = { stars: Set<string>; ids: Set<string>; paths: Point[][] };
type Chosen = { galaxy?: Galaxy; node?: string; star?: string };

type GraphNode = {
  id: string;
  type: string;
  title: string;
  status: string;
  why?: string;
  profile?: string;
  summary?: string;
  aliases?: string[];
  evidence?: string[];
  last_at: string;
  start?: string | null;
};
type EventNode = {
  event_id: string;
  event_type: string;
  at: string;
  text: string;
  speaker?: string;
  forwarded_from?: string;
};
type Intent = GraphNode & {
  why: string;
  kind: string;
  priority: string;
  due: string | null;
  all_day: boolean;
  density: number;
  threshold: number;
  snoozed_until: string | null;
  agent: string | null;
};
type Concept = GraphNode & { density: number; threshold: number; size: number };
type Rise = { at: string; before: number; after: number };
type Explained = { intent: Intent; urgency: number; why: string; curve: Rise[]; messages: Star[] };
type Outlook = {
  as_of: string | null;
  timezone: string | null;
  open: number;
  intents: Explained[];
  snoozed: Intent[];
  forming: Concept[];
};
type ContextItem = { id: string; type: string; text: string };
type Snapshot = Record<"standing" | "immediate" | "working" | "background", ContextItem[]>;
type Rewrite = { node: string; debt: string; action: string; why: string; at: string };
type Hit = {
  id: string;
  type: string;
  text: string;
  at: string;
  forwarded_from: string | null;
  evidence: string[];
  path: { id: string; text: string }[];
};
type Position = GraphNode & { topic: string; context: string; agent: string | null; first_at: string };
type Decision = Position & { confidence: string; previous: string | null };
type Tradeoff = Position & { poles: string[]; engagements: number; resolution: string | null };
type Constraint = Position & { held: number; broke: number };
type Signal = {
  id: string;
  type: string;
  at: string;
  node: GraphNode | null;
  nudge: { text: string } | null;
};
type Reject = { id: string; origin: string; code: string; reason: string; record: string };
type Receipt = { accepted: string[]; repeated: string[]; rejected: Reject[] };
type SpaceStats = {
  name: string;
  events: number;
  concepts: number;
  intents: number;
  timezone: string | null;
};
type Vitals = {
  stats: SpaceStats;
  arrivals: number[];
  latencies_ms: number[];
  snapshot_age_seconds: number | null;
  crystallized: Signal[];
  intents: Record<string, number>;
  welcomed: number;
  dismissed: number;
  rejected: number;
  rejects: Reject[];
};
type Partition = { topic: string; partition: number; end: number; lag: number | null };
type Pipeline = {
  mode: "embedded" | "cluster";
  servers: { name: string; up: boolean; milliseconds: number }[];
  partitions: Partition[] | null;
  outbox: number | null;
  rejects: Reject[];
  workers: { id: string; host: string; partitions: Record<string, number[]> }[] | null;
};
type Usage = { day: string; requests: number; failures: number; tokens: number; budget: number };
type Grant = { name: string; access: "calendar" | "read" | "write"; spaces: string[] | null };

/** What a view is given. `changed` asks for a refresh. */
type Place = { space: string; writes: boolean; seesAll: boolean; query: URLSearchParams; changed(): void };
type View = { refresh(): Promise<void>; hear?(signal: Signal): void; close?(): void; everyMs?: number };
