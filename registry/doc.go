// Package registry gives entities paths, and gives Go types' fields and methods
// names, so that scripts and tools reach both one way.
//
//	To                                    use
//	expose a component                    Component, then Method, Property, Check, Class
//	make a component at run time          Registry.Define
//	expose a function or a value          Registry.Function, Registry.Value
//	expose a plugin as an object          Service
//	create by class name                  Registry.Create, Registry.Spawn
//	create from Go values                 Registry.Place
//	find and name                         Registry.Lookup, Registry.Search, Registry.Path
//	start from a current object           Cursor
//	refer to what may be replaced         Ref
//	rename, move and copy                 Registry.Rename, Registry.SetParent, Registry.Clone
//	announce, and react                   Builder.Signal, Registry.Emit, Post, Connect, Listen
//	destroy a subtree                     Registry.Destroy
//	read, write and call by name          Registry.Member, Registry.Command
//
// # Fields
//
// A component's exported fields are members, with the first word in lower case:
// MaxHP becomes maxHP. Struct tags refine them:
//
//	doc:"metres a second"   what the field means
//	min:"0" max:"1"         the range of each of its numbers
//	alias:"pos,at"          further names
//	file:"picture .hdr"     what the editor offers: picture, model, sound, film, font, script or endings
//	carina:"name"           another name; "-" hides the field
//	carina:"name,always"    an entity in a result is never null, as typings then say
//	carina:",readonly"      it cannot be set by name
//	carina:",uniform"       one number sets all of a vector's
//
// An integer type with a method Names() []string is an enumeration, known to
// scripts by those names.
//
// # Values
//
// What is given by name may be a Go value of the wanted type, or be made of
// nil, bool, float64, string, []any, map[string]any, [ecs.Entity] and
// [Callable]. A vector, rotation or colour is a list of its numbers or a map of
// their names; a colour may leave out its alpha, or be "#rrggbb". Numbers must
// be finite. A component's entity field also takes an absolute path, which is
// looked up at once. What is returned is made of the same types, and of geom's
// Vec2, Vec3, Quat and Color.
//
// Options in a field's carina tag widen what it takes: "bits" a negative number
// for a uint32, as JavaScript's ~2 is; "infinite" Infinity; and "oneOrMore" a
// lone item for a slice.
//
// A call that fails changes nothing, and its error names the object, the cause
// and, for a wrong name, a similar valid one. A Registry is for one goroutine
// at a time: use it in systems that run alone, and outside query loops.
package registry
