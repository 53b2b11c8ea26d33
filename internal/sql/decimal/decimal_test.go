package decimal

import (
	"errors"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"example.com/tandem/internal/data/columns"
)

// A value is a decimal, with the same number for math/big to judge by.
type value struct {
	digits columns.Int128
	scale  int
	exact  *big.Rat
}

// random favours the digits and the words at which carries and roundings go wrong.
func random(r *rand.Rand) value {
	n, alphabet := new(big.Int), []string{"0123456789", "09", "9", "0005", "49"}[r.IntN(5)]
	for range 1 + r.IntN(columns.MaxPrecision) {
		n.Add(n.Mul(n, big.NewInt(10)), big.NewInt(int64(alphabet[r.IntN(len(alphabet))]-'0')))
	}
	if r.IntN(5) == 0 {
		n.Add(n.Lsh(big.NewInt(1), r.UintN(126)), big.NewInt(r.Int64N(3)-1))
	}
	if r.IntN(2) == 0 {
		n.Neg(n)
	}
	scale := r.IntN(1 + []int{3, columns.MaxPrecision}[r.IntN(2)])
	return value{columns.FromBig(n), scale, new(big.Rat).SetFrac(n, columns.PowerOfTen(scale))}
}

func rounded(x *big.Rat, scale int, mode Rounding) *big.Int {
	x = new(big.Rat).Mul(x, new(big.Rat).SetInt(columns.PowerOfTen(scale)))
	whole, rest := new(big.Int).QuoRem(x.Num(), x.Denom(), new(big.Int))
	half := new(big.Int).Lsh(rest, 1).CmpAbs(x.Denom())
	away := map[Rounding]bool{HalfUp: half >= 0, HalfEven: half > 0 || half == 0 && whole.Bit(0) == 1, Floor: rest.Sign() < 0, Ceiling: rest.Sign() > 0}
	if away[mode] {
		whole.Add(whole, big.NewInt(int64(x.Sign())))
	}
	return whole
}

func TestArithmeticIsExact(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 3000 {
		a, b, scale, mode := random(r), random(r), r.IntN(columns.MaxPrecision+1), Rounding(r.IntN(5))
		want := func(name string, exact *big.Rat, scale int, mode Rounding) func(columns.Int128, bool) {
			return func(got columns.Int128, fits bool) {
				digits := rounded(exact, scale, mode)
				if fits != (digits.CmpAbs(columns.PowerOfTen(columns.MaxPrecision)) < 0) || fits && got.Big().Cmp(digits) != 0 {
					t.Fatalf("%s of %v and %v at scale %d: got %v, %v, want %v", name, a, b, scale, got.Big(), fits, digits)
				}
			}
		}
		larger := max(a.scale, b.scale)
		want("Round", a.exact, scale, mode)(Round(a.digits, a.scale, scale, mode))
		want("AddScaled", new(big.Rat).Add(a.exact, b.exact), min(scale, larger), HalfUp)(AddScaled(a.digits, a.scale, b.digits, b.scale, min(scale, larger)))
		kept := min(scale, a.scale+b.scale)
		want("Product", new(big.Rat).Mul(a.exact, b.exact), kept, HalfUp)(Product(a.digits, b.digits, a.scale+b.scale-kept))
		if b.exact.Sign() == 0 {
			continue
		}
		ratio := new(big.Rat).Quo(a.exact, b.exact)
		want("Quotient", ratio, scale, HalfUp)(Quotient(a.digits, b.digits, scale+b.scale-a.scale))
		want("WholeQuotient", ratio, 0, Down)(WholeQuotient(a.digits, b.digits, b.scale-a.scale))
		taken := new(big.Rat).Mul(new(big.Rat).SetInt(rounded(ratio, 0, Down)), b.exact)
		want("Remainder", taken.Sub(a.exact, taken), larger, Down)(Remainder(a.digits, a.scale, b.digits, b.scale, false))
	}
}

func TestTextAndFloatsAreExact(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 2000 {
		a, scale := random(r), r.IntN(columns.MaxPrecision+1)
		if got, want := string(Append(nil, a.digits, a.scale)), a.exact.FloatString(a.scale); got != want {
			t.Fatalf("spelled %s as %s", want, got)
		}
		if want, _ := a.exact.Float64(); Float(a.digits, a.scale) != want {
			t.Fatalf("got the double %v for %v", Float(a.digits, a.scale), want)
		}
		text := a.digits.Big().String() + "." + strings.TrimPrefix(random(r).digits.Big().String(), "-") + "e" + strconv.Itoa(r.IntN(80)-60)
		exact, _ := new(big.Rat).SetString(text)
		want := rounded(exact, scale, HalfUp)
		got, err := Parse(text, columns.MaxPrecision, scale)
		if fits := want.CmpAbs(columns.PowerOfTen(columns.MaxPrecision)) < 0; fits != (err == nil) || fits && got.Big().Cmp(want) != 0 {
			t.Fatalf("read %s at scale %d as %v, %v", text, scale, got.Big(), err)
		}
	}
	for _, text := range []string{"", "-", ".", "1..", "e1", "1e", "1e+", "1e1.5", "1 ", "--1", "1e99999999999999999999"} {
		if _, err := Parse(text, 10, 0); !errors.Is(err, ErrSyntax) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestOnlyASumsTotalCanBeTooLarge(t *testing.T) {
	largest, _ := Parse(strings.Repeat("9", columns.MaxPrecision), columns.MaxPrecision, 0)
	for _, x := range []columns.Int128{largest, Neg(largest)} {
		var sum Sum
		for i := range 20 {
			sum.Add(x)
			if _, fits := sum.Value(); fits != (i == 0) {
				t.Errorf("the sum of %d fits: %v", i+1, fits)
			}
		}
		for range 19 {
			sum.Add(Neg(x))
		}
		if total, fits := sum.Value(); !fits || total != x {
			t.Errorf("got %v, %v", total.Big(), fits)
		}
	}
}
