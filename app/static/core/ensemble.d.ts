// An ensemble: its part of the scene, and its replies. Members are numbered from 1, and parts as in `Points`.

interface SceneEnsemble {
  members: MemberSketch[];
  /** One tree's score, to compare with. Out of bag, it is the mean of the members' own scores. */
  single: { part: number; score: number };
  /** What `Rates` measures, such as "log loss". */
  loss: string;
  /** The most important columns: two, unless the table has only one. */
  axes: number[];
}

interface MemberSketch {
  /** For its top nodes, parents first. */
  parents: (number | null)[];
  predictions: number[];
  leaves: number;
  /** It has more nodes than can be stepped through. */
  oversize: boolean;
  say: number;
  /** AdaBoost's weighted error. */
  error: number | null;
  /** Gradient boosting: the class whose log odds it adds to. */
  label: string | null;
  draw: { draws: number; distinct: number; out_of_bag: number } | null;
  /** Those of the ensemble up to this member, by part. */
  scores: (number | null)[];
}

/** An opened tree's place in its ensemble. */
interface Membership {
  number: number;
  of: number;
  about: string;
  /** The ensemble's own: a tree of gradient boosting predicts a residual. */
  task: Scene["task"];
  target: string;
}

/** `GET api/stage?step=N`, which is `state.detail` in an ensemble. Its lists are by point unless they say. */
interface Stage extends NodeDetail {
  /** The top of the newest tree. Some of the children that they name are left out. */
  nodes: Omit<SceneNode, "born" | "opened" | "decided" | "points">[];
  /** The columns that its root could use. */
  columns: number[];
  parts: number[];
  /** The newest tree's prediction, before its weight is applied. */
  answers: number[];
  /** The times drawn, or AdaBoost's weights. */
  weights: number[] | null;
  next_weights: number[] | null;
  /** Gradient boosting: the prediction or probability so far, its residual, and the mean residual in the row's leaf. */
  before: number[] | null;
  residuals: number[] | null;
  fitted: number[] | null;
  /** By all the trees so far. */
  predicted: number[];
  /** Bagging and forests: by those of them that did not draw the row, if any. */
  out_of_bag: (number | null)[] | null;
  /** How many trees those are. */
  missed_by: number[] | null;
  /** If the newest tree is oversize, the depth down to which it is not. */
  steppable_depth: number | null;
  /** As in `Figures`. */
  cells: number[];
  drops: number[];
}

/** `GET api/surface?step=N&x=C&y=C`: a grid of cells, line by line, in runs of equal neighbours. */
interface Surface {
  /** Between the cells, for x and then for y. */
  edges: number[][];
  /** False where the trees so far have more cuts than the grid has edges. */
  exact: boolean;
  /** Such as "island = Dream", for each column that is on neither axis. */
  held: string[];
  lengths: number[];
  answers: number[];
  /** The winning class's share of the vote or its probability, in percent. */
  shares: number[] | null;
}

/** `GET api/rates`: for each part, the loss after each tree. Null where that would take too long. */
type Rates = { rate: number; losses: (number[] | null)[] | null }[];

/** One member's part in a `Predicted`. */
interface Vote {
  member: number;
  answer: string | number;
  text: Rich;
}
