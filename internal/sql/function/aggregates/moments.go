package aggregates

import "example.com/tandem/internal/data/columns"

// These are Welford's and Pébay's stable updates. Each has its operations in Spark's order, so
// that the last digits agree. A conversion around a product keeps the compiler from fusing it with a sum.

// moments has the sums of the powers of values' deviations from their mean.
type moments struct{ n, mean, m2, m3, m4 float64 }

func updateMoments(states []moments, groups, rows []int32, args []*columns.Vector) {
	values := columns.Values[float64](args[0])
	for i, row := range rows {
		s := &states[groups[i]]
		s.n++
		d := values[row] - s.mean
		step := d / s.n
		d2, step2 := float64(d*d), float64(step*step)
		s.mean += step
		s.m2 += float64(d * (d - step))
		s.m3 = s.m3 - float64(3*step*s.m2) + float64(d*(d2-step2))
		s.m4 = s.m4 - float64(4*step*s.m3) - float64(6*step2*s.m2) + float64(d*(float64(d*d2)-float64(step*step2)))
	}
}

func (s *moments) merge(o *moments) {
	if o.n == 0 {
		return
	}
	l, r, d := s.n, o.n, o.mean-s.mean
	step := d / (l + r)
	*s = moments{
		n:    l + r,
		mean: s.mean + float64(step*r),
		m2:   s.m2 + o.m2 + float64(d*step*l*r),
		m3:   s.m3 + o.m3 + float64(step*step*d*l*r*(l-r)) + float64(3*step*(float64(l*o.m2)-float64(r*s.m2))),
		m4: s.m4 + o.m4 + float64(step*step*step*d*l*r*(l*l-l*r+r*r)) +
			float64(6*step*step*(float64(l*l*o.m2)+float64(r*r*s.m2))) + float64(4*step*(float64(l*o.m3)-float64(r*s.m3))),
	}
}

// comoments has the sums of the products of the deviations of pairs (a, b). m2 is aa again, but
// rounded as moments rounds it, which is how Spark's regressions have it.
type comoments struct{ n, meanA, meanB, ab, aa, bb, m2 float64 }

func updateComoments(states []comoments, groups, rows []int32, args []*columns.Vector) {
	as, bs := columns.Values[float64](args[0]), columns.Values[float64](args[1])
	for i, row := range rows {
		s, a, b := &states[groups[i]], as[row], bs[row]
		s.n++
		da, db := a-s.meanA, b-s.meanB
		stepA := da / s.n
		s.meanA += stepA
		s.meanB += db / s.n
		s.ab += float64(da * (b - s.meanB))
		s.aa += float64(da * (a - s.meanA))
		s.bb += float64(db * (b - s.meanB))
		s.m2 += float64(da * (da - stepA))
	}
}

func (s *comoments) merge(o *comoments) {
	if o.n == 0 {
		return
	}
	l, r, da, db := s.n, o.n, o.meanA-s.meanA, o.meanB-s.meanB
	stepA, stepB := da/(l+r), db/(l+r)
	*s = comoments{
		n:     l + r,
		meanA: s.meanA + float64(stepA*r),
		meanB: s.meanB + float64(stepB*r),
		ab:    s.ab + o.ab + float64(da*stepB*l*r),
		aa:    s.aa + o.aa + float64(da*stepA*l*r),
		bb:    s.bb + o.bb + float64(db*stepB*l*r),
		m2:    s.m2 + o.m2 + float64(da*stepA*l*r),
	}
}
