package filesys

import (
	"encoding/binary"
	"net"
	"slices"
	"strings"
	"sync"

	"google.golang.org/protobuf/encoding/protowire"
)

// The HDFS client leaves out fields that Hadoop's own client sends, and hides parts of
// the replies. So both are handled on its connection to the namenode. To add a field
// is enough, since the last value in a protocol buffer is the one that counts.

// Numbers of fields in Hadoop's RPC.
const (
	methodField    = 1 // of RequestHeaderProto
	sourceField    = 1 // of each request about a path
	exceptionField = 4 // of RpcResponseHeaderProto, as is the next
	messageField   = 5
)

// An amendment changes the calls of one method about one path.
type amendment struct {
	method, name string
	add          []byte           // encoded fields
	drop         protowire.Number // a field to leave out, or 0

	reply []byte // nil until a call has succeeded
}

// amendments are those in force for one namenode.
type amendments struct {
	mu     sync.Mutex
	active []*amendment
}

// during runs op, which makes the call that a amends, and returns the reply.
func (all *amendments) during(a amendment, op func() error) ([]byte, error) {
	all.mu.Lock()
	all.active = append(all.active, &a)
	all.mu.Unlock()

	err := op()

	all.mu.Lock()
	defer all.mu.Unlock()
	all.active = slices.DeleteFunc(all.active, func(other *amendment) bool { return other == &a })
	if err == nil && a.reply == nil {
		err = unsupportedError("tandem can't sign or encrypt its calls to the namenode (hadoop.rpc.protection)")
	}
	return a.reply, err
}

func (all *amendments) each(method, name string, visit func(*amendment)) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, a := range all.active {
		if a.method == method && a.name == name {
			visit(a)
		}
	}
}

// An rpcConn leads to a namenode. The client writes each call in one piece, and reads
// its reply before the next.
type rpcConn struct {
	net.Conn
	amendments *amendments
	observe    func(reply rpcReply)

	method, name string // of the call that awaits its reply, if one does
	received     []byte
}

// An rpcReply has an exception and its message, or else a body.
type rpcReply struct {
	method, exception, message string
	body                       []byte
}

func (c *rpcConn) Write(packet []byte) (int, error) {
	c.method, c.received = "", nil
	parts := messages(packet)
	if len(parts) != 3 { // A call has two headers and a request.
		return c.Conn.Write(packet)
	}
	c.method, c.name = string(field(parts[1], methodField)), string(field(parts[2], sourceField))
	c.amendments.each(c.method, c.name, func(a *amendment) { parts[2] = append(without(parts[2], a.drop), a.add...) })
	amended := make([]byte, lengthSize)
	for _, part := range parts {
		amended = protowire.AppendBytes(amended, part)
	}
	binary.BigEndian.PutUint32(amended, uint32(len(amended)-lengthSize))
	if _, err := c.Conn.Write(amended); err != nil {
		return 0, err
	}
	return len(packet), nil
}

func (c *rpcConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if c.method == "" {
		return n, err
	}
	c.received = append(c.received, p[:n]...)
	if parts := messages(c.received); parts != nil {
		reply := rpcReply{method: c.method, exception: string(field(parts[0], exceptionField)), message: string(field(parts[0], messageField))}
		if len(parts) == 2 {
			reply.body = parts[1]
			c.amendments.each(c.method, c.name, func(a *amendment) { a.reply = reply.body })
		}
		c.observe(reply)
		c.method, c.received = "", nil
	}
	return n, err
}

// threw reports whether the reply is an exception of a Java class, named without its package.
func (r rpcReply) threw(class string) bool { return strings.HasSuffix(r.exception, "."+class) }

// lengthSize is that of the number which starts a packet.
const lengthSize = 4

// messages takes a packet of Hadoop's RPC apart. It returns nil for anything else.
func messages(packet []byte) (parts [][]byte) {
	if len(packet) < lengthSize || int(binary.BigEndian.Uint32(packet)) != len(packet)-lengthSize {
		return nil
	}
	for rest := packet[lengthSize:]; len(rest) > 0; {
		part, n := protowire.ConsumeBytes(rest)
		if n < 0 {
			return nil
		}
		parts, rest = append(parts, part), rest[n:]
	}
	return parts
}

// fields returns the values of a message's field. A number is left encoded.
func fields(message []byte, wanted protowire.Number) (values [][]byte) {
	for len(message) > 0 {
		number, kind, n := protowire.ConsumeField(message)
		if n < 0 {
			return nil
		}
		if number == wanted {
			value := message[protowire.SizeTag(number):n]
			if kind == protowire.BytesType {
				value, _ = protowire.ConsumeBytes(value)
			}
			values = append(values, value)
		}
		message = message[n:]
	}
	return values
}

// field is fields for one that isn't repeated.
func field(message []byte, wanted protowire.Number) []byte {
	if values := fields(message, wanted); len(values) > 0 {
		return values[0]
	}
	return nil
}

// number returns the value of a field that holds an integer, or 0.
func number(message []byte, wanted protowire.Number) uint64 {
	value, _ := protowire.ConsumeVarint(field(message, wanted))
	return value
}

// without returns a copy of message that lacks a field.
func without(message []byte, unwanted protowire.Number) (rest []byte) {
	for len(message) > 0 {
		number, _, n := protowire.ConsumeField(message)
		if n < 0 {
			break
		}
		if number != unwanted {
			rest = append(rest, message[:n]...)
		}
		message = message[n:]
	}
	return rest
}

func numberField(field protowire.Number, value uint64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(nil, field, protowire.VarintType), value)
}

// nestedField encodes a field that holds a message. A nil message is left out.
func nestedField(field protowire.Number, message []byte) []byte {
	if message == nil {
		return nil
	}
	return protowire.AppendBytes(protowire.AppendTag(nil, field, protowire.BytesType), message)
}
