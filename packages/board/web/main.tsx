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
import { render } from "preact";
import { App } from "./app.js";
import { startPulse } from "./core/pulse.js";

render(<App />, document.getElementById("board") as HTMLElement);
startPulse();
