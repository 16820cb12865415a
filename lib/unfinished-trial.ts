/** Begins the message of a trial that was stopped. Stored trials hold it, and nothing else tells them from one that broke. */
export const UNFINISHED = "The trial did not finish.";
