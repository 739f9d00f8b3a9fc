// The tracer bundles this file, so it imports nothing.

/** The ids of runs and steps, from every source. A run's id becomes a folder's name on export. */
export const ID_PATTERN = /^(?!\.)[\w.-]{1,128}$/;

export const ID_RULE = "must be 1 to 128 letters, digits, dots, hyphens or underscores, with no dot first";
