package decimal

// Merge adds the values of another sum.
func (s *Sum) Merge(other *Sum) {
	s.Add(other.low)
	s.wraps += other.wraps - other.low.High>>63 // Add took those bits for a number with a sign.
}
