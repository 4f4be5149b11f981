// Package drawlist is the plain data that stands between the features that draw and the backend that
// owns a device.
//
// A feature describes what it has with [Mesh], [Texture] and [Material] values, pairs a mesh and a
// material in a [Batch], and keeps those for as long as it likes. Each frame it hands instances to each
// [View], and skin matrices and billboards to the engine's one [Builder], which the render plugin opens before the
// features run and turns into a [List] for the [Sink] afterwards.
//
// Meshes and textures are known by their address. A sink uploads one when a list first uses it, and
// frees its copy when a list says so, so making one needs neither a device nor the main thread.
//
// Colours here are linear with straight alpha, except in the 2D overlay, which is blended in sRGB.
package drawlist
