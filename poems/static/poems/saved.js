// A saved remix's page.

import { find, onClick } from "./elements.js";
import { notesOfSaved, setPrintedNotes } from "./notes.js";

find("#print").hidden = false;
onClick("#print", () => window.print());
setPrintedNotes(notesOfSaved(location.href));
