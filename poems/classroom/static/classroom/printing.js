import { onClick } from "../poems/elements.js";

onClick("#print", () => print());
