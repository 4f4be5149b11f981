package drawlist

// Environment is what surrounds the scene. It lasts from one frame to the next.
type Environment struct {
	Clear       [4]float32
	Sky, Ground [3]float32 // ambient light on surfaces that face up and down
}

// Surroundings is what one view takes from the environment.
type Surroundings struct{}
