// Package scriptjs runs a game's JavaScript and TypeScript.
//
//	To                            use
//	run a game's entry module     Plugin.Run
//	attach a class to an entity   Script
//	let scripts reach Go code     package registry
//
// Scripts import the module "carina", which `carina types` declares
// and docs/scripting.md describes. The limits on a script guard against
// accidents; they are no sandbox for hostile code.
package scriptjs
