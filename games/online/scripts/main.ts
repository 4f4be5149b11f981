// The interface's entry. Each screen's module loads its layout, whose Event elements
// name the functions that the module exports.
import "./frame";
import "./characters";
import "./chat";
import "./hud";
import "./lobby";
import { showLogin } from "./login";

showLogin();
