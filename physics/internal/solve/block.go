package solve

//go:generate go run ./gen

// lanes is the number of contacts in a block.
const lanes = 8

// wide is a number for each contact of a block.
type wide [lanes]float32

func broadcast(x float32) wide { return wide{x, x, x, x, x, x, x, x} }

// block is contacts that share no moving body, laid out for the kernels, which
// gen describes. Its size is a multiple of a wide's, to keep those aligned.
type block struct {
	contact        [lanes]int32
	readA, readB   [lanes]int32 // indices of states
	writeA, writeB [lanes]int32 // the same, or the block's spare state if the body is immovable
	count          wide         // of points; 0 in an unused lane
	staticB        wide         // 1 or 0
	hard           wide         // 1 or 0; see [Solver.hard]
	restitution    wide
	used           int32 // lanes
	_              [28]byte

	firstGap, total [4]wide // separation when the step began; impulses since then

	frame              [9]wide // two tangents and the normal
	armA, armB         [3]wide // from the centres of mass to the patch's centre
	leverX, leverY     [4]wide // how fast a point parts as the bodies roll about each tangent
	gap                [4]wide
	impulse            [4]wide // in a substep, along the normal
	pointMass          [4]wide
	coupling           [10]wide // how one point's impulse parts another; a lower triangle
	radius             [4]wide  // from the patch's centre
	response           [21]wide // a lower triangle
	friction, rolling  wide
	grip               [6]wide // friction's impulse in a substep
	rollMass           wide
	twistMass          wide
	slideMass          wide
	massA, massB       [3]wide // inverse
	inertiaA, inertiaB [6]wide // inverse, as in Symmetric

	rebound, bounced [4]wide // the speed to leave at; the impulse that it took
	pull             wide    // twice the acceleration with which the bodies close
}

// tuning is what all blocks share.
type tuning struct {
	h, invH             wide
	biasRate, massScale wide
	pushSpeed           wide
	bounceSpeed         wide
}

// kernel is one pass over blocks, in both its forms.
type kernel struct {
	scalar func(b *block, states []state, contacts []Contact, t *tuning)
	vector vectorKernel
}

// vectorKernel takes n blocks, at least one.
type vectorKernel func(b *block, n int, states *state, contacts *Contact, t *tuning)

var (
	prepareKernel = kernel{prepareScalar, prepareAVX2}
	warmKernel    = kernel{warmScalar, warmAVX2}
	landKernel    = kernel{landScalar, landAVX2}
	pushKernel    = kernel{pushScalar, pushAVX2}
	relaxKernel   = kernel{relaxScalar, relaxAVX2}
	rollKernel    = kernel{rollScalar, rollAVX2}
	aimKernel     = kernel{aimScalar, aimAVX2}
	bounceKernel  = kernel{bounceScalar, bounceAVX2}
)

// lesser and greater treat zeros and NaNs as the vector instructions do.
func lesser(a, b float32) float32  { return pick(a < b, a, b) }
func greater(a, b float32) float32 { return pick(a > b, a, b) }

func pick(condition bool, yes, no float32) float32 {
	if condition {
		return yes
	}
	return no
}
