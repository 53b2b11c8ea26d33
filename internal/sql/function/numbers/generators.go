package numbers

import (
	"encoding/binary"
	"math"

	"example.com/tandem/internal/sql/javamath"
)

// These are the generators that Spark uses, so a seed gives the same numbers.

// An xorShift is Marsaglia's generator, read as java.util.Random reads its own.
type xorShift struct {
	state    uint64
	spare    float64 // Normal numbers are made in pairs.
	hasSpare bool
}

func newXorShift(seed int64) *xorShift {
	const scalaSeed = 0x3c074a61
	data := binary.BigEndian.AppendUint64(nil, uint64(seed))
	low := murmur3(data, scalaSeed)
	return &xorShift{state: uint64(murmur3(data, low))<<32 | uint64(low)}
}

func (g *xorShift) next(bits int) uint64 {
	g.state ^= g.state << 21
	g.state ^= g.state >> 35
	g.state ^= g.state << 4
	return g.state & (1<<bits - 1)
}

func (g *xorShift) uniform() float64 { return float64(g.next(26)<<27+g.next(27)) / (1 << 53) }

// normal is the polar method.
func (g *xorShift) normal() float64 {
	if g.hasSpare = !g.hasSpare; !g.hasSpare {
		return g.spare
	}
	for {
		x, y := 2*g.uniform()-1, 2*g.uniform()-1
		if s := float64(x*x) + float64(y*y); 0 < s && s < 1 {
			stretch := math.Sqrt(-2 * javamath.Log(s) / s)
			g.spare = y * stretch
			return x * stretch
		}
	}
}

// A twister is Matsumoto and Nishimura's MT19937.
type twister struct {
	state [624]uint32
	place int
}

// newTwister seeds a generator with an array of the seed's two halves.
func newTwister(seed int64) *twister {
	g, key := &twister{}, [2]uint32{uint32(seed >> 32), uint32(seed)}
	s, size := &g.state, len(g.state)
	folded := func(i int) uint32 { return s[i-1] ^ s[i-1]>>30 }
	s[0] = 19650218
	for i := 1; i < size; i++ {
		s[i] = 1812433253*folded(i) + uint32(i)
	}
	for step, i := 0, 1; step < 2*size-1; step++ {
		if step < size {
			s[i] = (s[i] ^ folded(i)*1664525) + key[step%2] + uint32(step%2)
		} else {
			s[i] = (s[i] ^ folded(i)*1566083941) - uint32(i)
		}
		if i++; i == size {
			s[0], i = s[size-1], 1
		}
	}
	s[0] = 1 << 31
	return g
}

func (g *twister) next() uint32 {
	s, i := &g.state, g.place
	g.place = (i + 1) % len(s)
	y := s[i]&(1<<31) | s[g.place]&(1<<31-1)
	s[i] = s[(i+397)%len(s)] ^ y>>1 ^ (y&1)*0x9908b0df
	y = s[i] ^ s[i]>>11
	y ^= y << 7 & 0x9d2c5680
	y ^= y << 15 & 0xefc60000
	return y ^ y>>18
}
