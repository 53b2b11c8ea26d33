package physical

import (
	"bytes"
	"encoding/gob"

	"github.com/klauspost/compress/s2"

	"example.com/tandem/internal/sql/plan"
)

// A plan travels as gob, since its nodes are interfaces, which package codec doesn't take.
func init() {
	for _, node := range []plan.Node{
		new(plan.Scan), new(plan.Values), new(plan.Range), new(plan.Filter), new(plan.Project), new(plan.Expand),
		new(plan.Generate), new(plan.Union), new(plan.Sort), new(plan.Limit), new(plan.Aggregate), new(plan.Window),
		new(plan.Join), new(Receive), new(ParallelUnion),
	} {
		gob.Register(node)
	}
}

// planFields is a Plan without the methods below, which gob would otherwise call.
type planFields Plan

// MarshalBinary lets a plan be a definition's argument. It is compressed so that most
// plans fit in their stages' specs, and need no upload.
func (p *Plan) MarshalBinary() ([]byte, error) {
	var encoded bytes.Buffer
	err := gob.NewEncoder(&encoded).Encode((*planFields)(p))
	return s2.Encode(nil, encoded.Bytes()), err
}

// UnmarshalBinary restores a plan, in which no node has two parents.
func (p *Plan) UnmarshalBinary(data []byte) error {
	encoded, err := s2.Decode(nil, data)
	if err != nil {
		return err
	}
	return gob.NewDecoder(bytes.NewReader(encoded)).Decode((*planFields)(p))
}
