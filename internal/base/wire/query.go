package wire

// A Query is what asked for a job.
type Query struct {
	Text string `json:"text,omitempty"`
}
