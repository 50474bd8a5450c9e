// The names that the pages' JSDoc uses. `npm run types` generates the API's own from its OpenAPI schema.

type Schemas = import("../../build/api.d.ts").components["schemas"];

type Me = Schemas["Me"];
type Wishes = Schemas["Wishes"];
type Level = Schemas["Level"];
type Stop = Schemas["Stop"];
type Entry = Schemas["Entry"];
type Activity = Schemas["ActivityJson"];
type Offer = Schemas["OfferJson"];
type Subject = Schemas["SubjectJson"];
type Visit = Me["plan"]["visits"][number];

type Span = { start: string; end: string };
type Dated = { day: string; start: string };
type Titled = { activity?: string; title: string };
type Fields = Record<string, string>;

/** A visit, a break or an appointment. A break that begins with a walk leads `towards` the next visit's room. */
type Item = Schemas["PeriodRecord"] & Partial<Visit> & { isBreak?: boolean; towards?: string };

/** The `title` is for showing the pick while it waits, and is not sent. */
type PickIn = Partial<Schemas["PickIn"]> & Titled;
type Batch = { id: string; picks: PickIn[]; done: string };

type Answers = { interests: string[]; levels: Record<string, Level>; fields: string[][] | null };
