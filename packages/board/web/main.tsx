import "@fontsource-variable/ibm-plex-sans/wght.css";
import "@fontsource/ibm-plex-mono/latin-400.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/panels.css";
import "./styles/shell.css";
import "./styles/library.css";
import "./styles/overview.css";
import "./styles/relations.css";
import "./styles/skill.css";
import "./styles/code.css";
import "./styles/review.css";
import "./styles/review-files.css";
import "./styles/forms.css";
import { render } from "preact";
import type { Glimpse } from "../src/wire.js";
import { App } from "./app.js";
import { api } from "./core/api.js";
import { startPulse } from "./core/pulse.js";

// Asked first, since the server answers nothing while it builds an index. A failure shows in the app.
const glimpse = await api<Glimpse | null>("/glimpse").catch(() => null);
render(<App glimpse={glimpse} />, document.getElementById("board") as HTMLElement);
startPulse();
