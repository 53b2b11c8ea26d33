package compare

// A blockState is the states of a block's vertices, by local number.
type blockState[State any] struct {
	States     []State
	Aggregates aggregates // of this block only
}

// A messageBatch is all that one block sends another in a round.
type messageBatch[State, Message any] struct {
	From       int
	Messages   []Message  // in the order of the receiver's route from the sender
	Aggregates aggregates // of the sender
	// States go in the batch that a block sends to itself. So a round needs only the graph and
	// the last shuffle, and its lineage doesn't grow.
	States []State
}

func (g Graph[State, Message]) start(b *block) blockState[State] {
	s := blockState[State]{States: make([]State, len(b.Vertices))}
	for v, id := range b.Vertices {
		s.States[v] = g.Start(id)
		g.count(&s.Aggregates, s.States[v], s.States[v], int(b.OutDegree[v]))
	}
	return s
}

// send returns a block's message batch for each partition.
func (g Graph[State, Message]) send(b *block, s blockState[State]) []messageBatch[State, Message] {
	batches := make([]messageBatch[State, Message], len(b.Out))
	for to := range batches {
		batches[to] = messageBatch[State, Message]{From: b.Index, Messages: make([]Message, len(b.Out[to].Ends)), Aggregates: s.Aggregates}
	}
	batches[b.Index].States = s.States
	if g.weighted() {
		g.sendByEdge(b, s.States, batches)
	} else {
		g.sendByVertex(b, s.States, batches)
	}
	return batches
}

// sendByVertex fills in the messages, calling Send once for all of a vertex's edges.
func (g Graph[State, Message]) sendByVertex(b *block, states []State, batches []messageBatch[State, Message]) {
	sent := make([]Message, len(states))
	for v, degree := range b.OutDegree {
		if degree > 0 {
			sent[v] = g.Send(states[v], int(degree))
		}
	}
	for to, out := range b.Out {
		messages, start := batches[to].Messages, int32(0)
		for target, end := range out.Ends {
			message := sent[out.Sources[start]]
			for _, source := range out.Sources[start+1 : end] {
				message = g.Combine(message, sent[source])
			}
			messages[target], start = message, end
		}
	}
}

// sendByEdge fills in the messages of a graph with weights.
func (g Graph[State, Message]) sendByEdge(b *block, states []State, batches []messageBatch[State, Message]) {
	for to, weights := range b.Weights {
		out, messages, start := b.Out[to], batches[to].Messages, int32(0)
		for target, end := range out.Ends {
			for i := start; i < end; i++ {
				source := out.Sources[i]
				message := g.SendWeighted(states[source], weights[i], b.OutWeight[source])
				if i > start {
					message = g.Combine(messages[target], message)
				}
				messages[target] = message
			}
			start = end
		}
	}
}

// apply returns a block's next states, from the batch that each partition sent it.
func (g Graph[State, Message]) apply(b *block, batches []messageBatch[State, Message]) blockState[State] {
	var before []State
	var all aggregates
	messages, reached := make([]Message, len(b.Vertices)), make([]bool, len(b.Vertices))
	for _, batch := range batches {
		all.add(batch.Aggregates)
		if batch.From == b.Index {
			before = batch.States
		}
		for i, v := range b.Routes[batch.From] {
			if reached[v] {
				messages[v] = g.Combine(messages[v], batch.Messages[i])
			} else {
				messages[v], reached[v] = batch.Messages[i], true
			}
		}
	}
	s := blockState[State]{States: make([]State, len(before))}
	for v, state := range before {
		s.States[v] = g.Apply(state, Inbox[Message]{messages[v], reached[v], all.Vertices, all.Tally})
		g.count(&s.Aggregates, state, s.States[v], int(b.OutDegree[v]))
	}
	return s
}

func (s blockState[State]) vertices(b *block) []Vertex[State] {
	vertices := make([]Vertex[State], len(s.States))
	for v, state := range s.States {
		vertices[v] = Vertex[State]{b.Vertices[v], state}
	}
	return vertices
}
