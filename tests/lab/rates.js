// The lab's main rates. docs/simulation.md explains them.

export const minute = 60;
export const hour = 60 * minute;
export const day = 24 * hour;
export const epoch = 1_750_032_000;

export const rates = {
  commitsPerDay: 150,
  burst: 0.07,
  withPullRequest: 0.93,
  innocentRevert: 0.01,

  breaking: 0.068,
  quietStart: 3 * hour,
  quietEnd: 5 * hour,
  untraced: 0.35,
  someConfigurations: 0.5,
  lookalike: 0.6,

  repairDelay: { everywhere: 1.25 * hour, somewhere: 3 * hour, intermittent: 8 * hour },
  revert: 0.55,
  disable: 0.3,
  reland: 0.6,
  relandDelay: 8 * hour,
  badReland: 0.25,

  flakes: [0.005, 0.06],
  oneOffFlake: 0.15,
  madeFlaky: [0.1, 0.4],
  machineFault: 0.01,
  rebuild: 0.015,
  outsideCommitsPerDay: 3,
};
