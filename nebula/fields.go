package nebula

import (
	"errors"
	"fmt"
)

// Each list of fields is in the order in which Nebula saves them.

const keptOnly = " It is kept for saving, and has no effect."

var (
	localBox = &field{name: "localBox", letters: "ffffff", doc: "The node's bounding box: the centre, then half the size."}
	hints    = &field{name: "hints", letters: "i", doc: "Bits that an exporter has set." + keptOnly}
	animator = &field{name: "animator", letters: "s", list: true, doc: "the relative path of an animator"}

	attributes = []string{"intAttr", "floatAttr", "boolAttr", "stringAttr", "vector3Attr", "vector4Attr"}
	floatAttr  = attribute("floatAttr", "f", "number")
	boolAttr   = attribute("boolAttr", "b", "boolean")

	sceneFields = []*field{
		{name: "renderPri", letters: "i", doc: "The order of drawing." + keptOnly},
		localBox, hints, animator,
		attribute("intAttr", "i", "integer"), floatAttr, boolAttr, attribute("stringAttr", "s", "string"),
		attribute("vector3Attr", "fff", "vector of three numbers"), attribute("vector4Attr", "ffff", "vector of four numbers"),
	}
)

func attribute(name, letters, what string) *field {
	return &field{name: name, letters: letters, key: 's', rivals: attributes, doc: "a named " + what + " of the game's own"}
}

var (
	active   = &field{name: "active", letters: "b", numbers: widen(1), doc: "If false, the node and all under it neither show, shine nor emit."}
	position = &field{name: "position", letters: "fff", methods: true, doc: "the position, before the pivots shift it"}
	euler    = &field{name: "euler", letters: "fff", methods: true, rivals: []string{"quat"}, doc: "the turns in degrees about X, then Y, then Z"}
	quat     = &field{
		name: "quat", letters: "ffff", methods: true, numbers: widen(0, 0, 0, 1), rivals: []string{"euler"}, doc: "the rotation as a quaternion",
		check: func(v setting) error {
			if q := quatOf(v); !(q.Dot(q) > 1e-12 && q.Dot(q) < 1e12) {
				return errors.New("the quaternion is no rotation: its length must be near 1")
			}
			return nil
		},
	}
	scale       = &field{name: "scale", letters: "fff", methods: true, numbers: widen(1, 1, 1), check: moderate, doc: "the size factors, about the scale pivot"}
	rotatePivot = &field{name: "rotatePivot", letters: "fff", check: moderate, doc: "The point about which setEuler and setQuat turn the node."}
	scalePivot  = &field{name: "scalePivot", letters: "fff", check: moderate, doc: "The point about which setScale scales the node."}

	transformFields = []*field{
		active, {name: "lockViewer", letters: "b", doc: "Whether the node stays with the camera." + keptOnly},
		position, euler, quat, scale, rotatePivot, scalePivot,
	}
)

// moderate keeps the product of a scale and a pivot finite, in whichever order
// they are set.
func moderate(v setting) error {
	const most = 1e15
	if size := v.vector().Abs(); max(size.X, size.Y, size.Z) > most {
		return fmt.Errorf("the numbers are %v, but each must be within the limit of %v", v.vector(), most)
	}
	return nil
}

var (
	textureParam = &field{name: "texture", letters: "s", key: 's', doc: "the file of a shader's texture; DiffMap0 is the one drawn"}
	intParam     = parameter("int", "i", "an integer such as CullMode")
	floatParam   = parameter("float", "f", "a number such as LightRange")
	vectorParam  = parameter("vector", "ffff", "four numbers such as MatDiffuse")
	uvPos        = &field{name: "uvPos", letters: "ff", key: 'i', doc: "a texture layer's offset; layer 0 is the one drawn"}
	uvScale      = &field{name: "uvScale", letters: "ff", key: 'i', numbers: widen(1, 1), doc: "a texture layer's scale; layer 0 is the one drawn"}

	shaderFields = []*field{
		uvPos,
		{name: "uvEuler", letters: "fff", key: 'i', doc: "a texture layer's turn, which is only kept for saving"},
		uvScale,
		textureParam, intParam, parameter("bool", "b", "a boolean"), floatParam, vectorParam,
	}
)

func parameter(name, letters, what string) *field {
	return &field{name: name, letters: letters, key: 's', rivals: []string{"int", "bool", "float", "vector"}, doc: "a shader's parameter, " + what}
}

var (
	shader         = &field{name: "shader", letters: "s", doc: "The name of Nebula's shader, which decides whether the shape is see-through or unlit."}
	materialFields = []*field{{name: "mayaShaderName", letters: "s", doc: "The material's name in Maya." + keptOnly}, shader}

	mesh       = &field{name: "mesh", letters: "s", always: true, doc: "The mesh file."}
	groupIndex = &field{
		name: "groupIndex", letters: "i", always: true, doc: "Which of the mesh's groups is used, counted from 0.",
		check: func(v setting) error {
			if v.Numbers[0] < 0 || v.Numbers[0] > maxGroup {
				return fmt.Errorf("the group is %.0f, but must be from 0 to %d", v.Numbers[0], maxGroup)
			}
			return nil
		},
	}
	shapeFields = []*field{
		mesh, groupIndex,
		{name: "meshResourceLoader", letters: "s", doc: "The path of Nebula's mesh loader." + keptOnly},
		{name: "needsVertexShader", letters: "b", always: true, doc: "A hint to Nebula's renderer." + keptOnly},
	}

	lightType = &field{
		name: "type", letters: "s", always: true, text: "Directional", choices: []string{"Point", "Directional", "Spot"},
		doc: "Point, Directional or Spot. A spot light shines all around.",
	}
	lightFields = []*field{lightType, {name: "castShadows", letters: "b", always: true, doc: "Whether the light casts shadows." + keptOnly}}
)

var (
	channel  = &field{name: "channel", letters: "s", always: true, text: "time", doc: "What drives the animator: time, or a variable's name."}
	loopType = &field{name: "loopType", letters: "s", always: true, text: "loop", choices: []string{"loop", "clamp"}, doc: "What follows the last key: loop or clamp."}

	posKeys    = keys("posKey", "ffff", "a position")
	eulerKeys  = keys("eulerKey", "ffff", "three angles in degrees")
	quatKeys   = keys("quatKey", "fffff", "a quaternion")
	scaleKeys  = keys("scaleKey", "ffff", "three size factors")
	vectorKeys = keys("key", "fffff", "four numbers")
	floatKeys  = keys("key", "ff", "a number")
	intKeys    = keys("key", "fi", "an integer")

	uvPosKeys   = &field{name: "posKey", letters: "fff", key: 'i', list: true, doc: "a texture layer's key: the time, then an offset"}
	uvEulerKeys = &field{name: "eulerKey", letters: "ffff", key: 'i', list: true, doc: "a texture layer's key: the time, then three angles"}
	uvScaleKeys = &field{name: "scaleKey", letters: "fff", key: 'i', list: true, doc: "a texture layer's key: the time, then two size factors"}

	animation      = &field{name: "animation", letters: "s", always: true, doc: "The nanim2 or nax2 file with the curves."}
	animationGroup = &field{name: "animationGroup", letters: "i", always: true, doc: "Which of the file's groups is played, counted from 0."}
	paramName      = &field{name: "paramName", letters: "s", doc: "The shader's parameter that the keys are for."}
)

func keys(name, letters, what string) *field {
	return &field{name: name, letters: letters, list: true, doc: "a key: the time, then " + what}
}

var (
	frequency      = curve("emissionFrequency", "Particles a second.", 0, 0)
	lifetime       = curve("particleLifetime", "Seconds that a particle lives.", 1, 1)
	startVelocity  = curve("particleStartVelocity", "A particle's speed at birth.", 0, 0)
	spin           = curve("particleRotationVelocity", "How fast a particle spins.", 0, 0)
	particleScale  = curve("particleScale", "Half a particle's width.", 0.05, 0.05)
	particleSize   = curve("particleSize", "Half a particle's diagonal.", 0.05, 0.05)
	weight         = curve("particleWeight", "A particle's downward acceleration.", 0, 0)
	mass           = curve("particleMass", "Multiplies the gravity.", 0, 0)
	alpha          = curve("particleAlpha", "A particle's opacity.", 1, 0)
	airResistance  = curve("particleAirResistance", "Multiplies the wind."+keptOnly, 0, 0)
	velocityFactor = curve("particleVelocityFactor", "Multiplies a particle's velocity.", 1, 1)
	spreadMax      = curve("particleSpreadMax", "The greatest angle in degrees from the mesh's normal.", 0, 0)

	rgb = &field{
		name: "particleRGB", letters: "ffffffffffffff", always: true, numbers: widen(1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0.2, 0.8),
		doc: "A particle's colour: four triples, then the places of the inner two.",
	}
	spreadAngle = scalar("spreadAngle", "f", 0, "The greatest angle in degrees from the mesh's normal.")
	gravity     = scalar("gravity", "f", -9.81, "The upward acceleration of a particle of mass 1.")
	variation   = scalar("particleVelocityRandomize", "f", 0, "The greatest share of its speed that a particle loses by chance.")
	invisible   = &field{name: "invisible", letters: "b", doc: "Whether the particles are switched off."}
	duration    = scalar("emissionDuration", "f", 10, "Seconds that emission lasts.")
	loop        = scalar("loop", "b", 1, "Whether emission starts again.")
	reach       = scalar("activityDistance", "f", 10, "How near the camera must be."+keptOnly)
	oldestFirst = scalar("renderOldestFirst", "b", 1, "The order of drawing."+keptOnly)

	startRotation  = scalar("startRotation", "f", 0, "A particle's turn at birth.")
	leastRotation  = scalar("startRotationMin", "f", 0, "A particle's least turn at birth.")
	mostRotation   = scalar("startRotationMax", "f", 0, "A particle's greatest turn at birth.")
	stretch        = scalar("particleStretch", "f", 0, "Seconds of its path that a particle covers.")
	tileTexture    = scalar("tileTexture", "i", 0, "How many pictures the texture holds.")
	stretchToStart = scalar("stretchToStart", "b", 0, "Whether a particle reaches back to its birthplace.")
	spinRandomize  = scalar("particleRotationRandomize", "f", 0, "How much spins differ.")
	sizeRandomize  = scalar("particleSizeRandomize", "f", 0, "How much sizes differ.")
	precalcTime    = scalar("precalcTime", "f", 0, "Seconds that have passed at the start.")
	eitherWay      = scalar("randomRotDir", "b", 0, "Whether particles spin either way.")
	startDelay     = scalar("startDelay", "f", 0, "Seconds before emission starts.")

	particleFields = []*field{
		frequency, lifetime, startVelocity, spin, particleScale, weight, rgb, alpha,
		curve("particleSideVelocity1", "A sideways speed."+keptOnly, 0, 0),
		curve("particleSideVelocity2", "Another sideways speed."+keptOnly, 0, 0),
		airResistance, velocityFactor, duration, loop, reach, spreadAngle,
		scalar("birthDelay", "f", 0, "The longest wait before a birth."+keptOnly),
		startRotation,
		oldestFirst,
	}
	particle2Fields = []*field{
		frequency, lifetime, curve("particleSpreadMin", "The least angle from the mesh's normal."+keptOnly, 0, 0),
		spreadMax, startVelocity, spin, particleSize, alpha, mass,
		curve("timeManipulator", "How fast time passes."+keptOnly, 1, 1),
		velocityFactor, airResistance, rgb, duration, loop, reach, oldestFirst,
		leastRotation,
		mostRotation,
		gravity,
		stretch,
		tileTexture,
		stretchToStart,
		variation,
		spinRandomize,
		sizeRandomize,
		precalcTime,
		eitherWay,
		scalar("stretchDetail", "i", 1, "The pieces of a stretched particle."+keptOnly),
		scalar("viewAngleFade", "b", 0, "Whether particles fade when seen end on."+keptOnly),
		startDelay,
		scalar("emitOnSurface", "b", 0, "Whether births are on faces and not at vertices."+keptOnly),
		invisible,
	}
)

func curve(name, doc string, from, to float32) *field {
	return &field{
		name: name, letters: "ffffffffi", always: true, numbers: widen(ramp(from, to)...),
		doc: doc + " An envelope: four values, two key places, frequency, amplitude and wave.",
	}
}

func scalar(name, letters string, value float32, doc string) *field {
	return &field{name: name, letters: letters, always: true, numbers: widen(value), doc: doc}
}
