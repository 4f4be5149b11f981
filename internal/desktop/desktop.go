// Package desktop reaches the player of a program that was started without a terminal.
package desktop
