package collide

// surfaceScratch is the working memory of meshes and height fields.
type surfaceScratch struct{}
