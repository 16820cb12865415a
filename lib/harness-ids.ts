// Apart from the contracts, so that pages need no Zod.

/** The id of an agent in code, as a pattern that a form field can take too. */
export const SPEC_ID = "[a-z][a-z0-9\\-]{0,63}";

/** A command target is offered as a spec whose id is this and its name. */
export const TARGET_PREFIX = "command-";
