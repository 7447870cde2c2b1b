/** A large space takes the server a while to load, so it is asked to begin while the other modules arrive. */

import { post } from "./shell/api.js";

const space = new URLSearchParams(location.hash.split("?")[1]).get("space");
// The view's own request reports whatever is wrong.
if (space) post("sky", space, { limit: 1 }).catch(() => {});
