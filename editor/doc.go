// Package editor adds the flag --edit to a game that imports it, and lets Go code
// extend the editor.
package editor
