export { openCopy } from "treestep/pages/explorer/one-file";
