// Package mesh bakes a navigation mesh from solids, and finds ways over it.
package mesh

// Scratch is the working memory of one goroutine's queries. The zero value is ready.
type Scratch struct{}
