// Remix Mode on a poem's page. The scores are in the page, so playing needs no network.

import { followAddress } from "./address_bar.js";
import { offerDesk } from "./desk.js";
import { find } from "./elements.js";
import { offerExercise } from "./exercise.js";
import { showGrid } from "./grid.js";
import { takeArrivals } from "./growing.js";
import { offerKeeping } from "./keeping.js";
import { offerMenus } from "./menu.js";
import { Remix } from "./remix.js";
import { showRipple } from "./ripple.js";
import { showStanding } from "./standing.js";
import { offerToolbar } from "./toolbar.js";
import { guardView } from "./view.js";
import { showWordTree } from "./word_tree.js";
import { listSubstitutions, showWords } from "./words.js";

const remix = new Remix(JSON.parse(find("#remix-document").textContent ?? ""));

offerToolbar(remix);
const openMenu = offerMenus(remix);
showWords(remix);
showRipple(remix, openMenu);
listSubstitutions(remix);
offerDesk(remix);
showStanding(remix);
showWordTree(remix);
showGrid(remix);
offerExercise(remix);
offerKeeping(remix);
followAddress(remix, "elsewhere" in find(".reading-room").dataset);
guardView(remix);
takeArrivals(remix);
