package scriptjs

import (
	"math/big"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/dop251/goja"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/detmath"
)

// stream is a sequence of random numbers, which the seed and the key choose.
type stream struct{ Key, Drawn uint64 }

func newStream(name string) *stream { return &stream{Key: xxhash.Sum64String(name)} }

// next is SplitMix64 (Steele, Lea and Flood, 2014), whose state is a counter.
func (s *stream) next(seed uint64) float64 {
	const golden = 0x9e3779b97f4a7c15
	s.Drawn++
	return float64(mix(mix(seed+golden)^s.Key+s.Drawn*golden)>>11) / (1 << 53)
}

func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// random holds the streams behind Math.random.
type random struct {
	simulated *stream // a saved resource
	cosmetic  *stream
	aside     *stream // if set, it takes the place of both
}

// draw returns the running code's next random number, from 0 up to 1.
func (rt *runtime) draw() float64 {
	from := rt.random.simulated
	if rt.random.aside != nil {
		from = rt.random.aside
	} else if rt.presenting() {
		from = rt.random.cosmetic
	}
	return from.next(rt.app.Systems.Clock().Seed)
}

func (rt *runtime) installDeterminism() {
	s := rt.app.Systems
	rt.random = random{simulated: ecs.Resource[stream](rt.world), cosmetic: newStream("frames")}
	rt.vm.SetRandSource(rt.draw)
	rt.vm.SetTimeSource(func() time.Time { return time.UnixMilli(int64(s.Clock().Tick * 1000 / uint64(s.TickRate()))) })
	rt.installUTC()

	maths := rt.vm.Get("Math").ToObject(rt.vm)
	replace := func(name string, f func(float64) float64) {
		rt.define(maths, name, func(call goja.FunctionCall) goja.Value { return rt.vm.ToValue(f(call.Argument(0).ToFloat())) })
	}
	replace("exp", detmath.Exp)
	replace("sinh", detmath.Sinh)
	replace("cosh", detmath.Cosh)
	replace("tanh", detmath.Tanh)
	rt.define(maths, "pow", rt.pow)
}

// pow also serves the ** operator, and so takes BigInts.
func (rt *runtime) pow(call goja.FunctionCall) goja.Value {
	const mostBits = 1 << 24 // the multiplying cannot be interrupted
	x, y := call.Argument(0), call.Argument(1)
	if !goja.IsBigInt(x) || !goja.IsBigInt(y) {
		return rt.vm.ToValue(detmath.Pow(x.ToFloat(), y.ToFloat()))
	}
	base, exponent := x.Export().(*big.Int), y.Export().(*big.Int)
	if times, _ := exponent.Float64(); times < 0 || float64(base.BitLen()-1)*times > mostBits {
		panic(rt.errorf("a BigInt power needs an exponent that is not negative, and a result within the limit of %d bits", mostBits))
	}
	return rt.vm.ToValue(new(big.Int).Exp(base, exponent, nil))
}
