package filesys

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/colinmarc/hdfs/v2"
)

// heldSize is how much of a file's start is kept until a pipeline has taken it.
const heldSize = 1 << 20

// An hdfsWriter writes a new file. The client's mending of pipelines is left off, and
// the namenode offers a dead datanode for a while. So the start of the file is held
// back, and if it can't be written the file is made again, without that datanode.
// Later failures stand.
type hdfsWriter struct {
	store    hdfsStore
	name     string
	id       uint64
	settings FileSettings
	umask    fs.FileMode

	client   *client
	to       *hdfs.FileWriter // nil between blocks, as is client
	pipeline pipeline         // of the last block
	written  int64
	held     []byte
	started  bool
	err      error // sticky
}

func (s hdfsStore) create(name string) (_ io.WriteCloser, err error) {
	w := &hdfsWriter{store: s, name: name}
	if w.settings, w.umask, err = s.newFiles(); err != nil {
		return nil, err
	}
	if err := w.create(); err != nil {
		return nil, s.fail("create", name, err)
	}
	return w, nil
}

func (w *hdfsWriter) create() error {
	const cryptoVersionsField, unmaskedField = 8, 9 // of CreateRequestProto
	s := w.store
	// The namenode refuses a file in an encryption zone to a client that names no version.
	request := amendment{method: "create", name: w.name, add: unmasked(unmaskedField, 0o666), drop: cryptoVersionsField}
	// If the reply is lost, this ends in fs.ErrExist: nobody can tell whose file it is.
	err := w.open(func() error {
		_, err := s.amendments.during(request, func() (err error) {
			w.to, err = w.client.CreateFile(w.name, w.settings.Replication, w.settings.BlockSize, 0o666&^w.umask)
			return err
		})
		return err
	})
	if err != nil {
		return err
	}
	w.written, w.pipeline = 0, nil
	err = s.retry(func() error {
		info, err := s.client.Stat(w.name)
		if err != nil {
			return err
		}
		w.id = status(info).GetFileId()
		if err := refuseEncoded(info); err != nil {
			return errors.Join(err, s.remove(w.name))
		}
		return nil
	})
	if err != nil {
		w.release()
	}
	return err
}

// open sets w.client, with which op sets w.to.
func (w *hdfsWriter) open(op func() error) error {
	return w.store.retry(func() (err error) {
		if w.client, err = w.store.transferClient(); err != nil {
			return err
		}
		if err = op(); err != nil {
			w.release()
		}
		return err
	})
}

func (w *hdfsWriter) release() {
	w.client.release()
	w.client, w.to = nil, nil
}

func (w *hdfsWriter) Write(p []byte) (int, error) {
	if w.err != nil {
		return 0, w.err
	}
	rest := p
	var err error
	if !w.started {
		n := min(len(p), heldSize-len(w.held))
		w.held, rest = append(w.held, p[:n]...), p[n:]
		if len(rest) > 0 {
			err = w.start(false)
		}
	}
	if err == nil {
		if err = w.send(rest); err != nil {
			w.abandon()
		}
	}
	if err != nil {
		w.err = w.store.fail("write", w.name, err)
		return 0, w.err
	}
	return len(p), nil
}

// start sends what was held back, which with last is the whole file.
func (w *hdfsWriter) start(last bool) error {
	held, again := w.held, false
	w.held, w.started = nil, true
	return w.store.retry(func() error {
		if again {
			if err := w.recreate(); err != nil {
				return err
			}
		}
		again = true
		err := w.send(held)
		if err == nil && last {
			err = w.complete()
		}
		if err != nil {
			w.abandon()
		}
		return err
	})
}

func (w *hdfsWriter) recreate() error {
	if err := w.checkName(); err != nil {
		return err
	}
	if err := w.store.remove(w.name); err != nil {
		return err
	}
	return w.create()
}

// checkName makes sure that the name is still this file's.
func (w *hdfsWriter) checkName() error {
	return w.store.retry(func() error {
		id, err := w.store.identify(w.name)
		if err == nil && id != w.id {
			return fs.ErrNotExist
		}
		return err
	})
}

// send completes the file after each block and opens it again for the next. A
// busy namenode can ask a writer to wait before it adds a block, and the client
// can't go on from that; from waiting to complete a file, it can.
func (w *hdfsWriter) send(p []byte) error {
	blockSize := w.settings.BlockSize
	for len(p) > 0 {
		write := w.startBlock
		if w.written%blockSize != 0 {
			write = w.to.Write
		}
		n, err := write(p[:min(int64(len(p)), blockSize-w.written%blockSize)])
		w.written, p = w.written+int64(n), p[n:]
		if err == nil && w.written%blockSize == 0 {
			err = w.complete()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// startBlock adds a block to the file, and writes p to it.
func (w *hdfsWriter) startBlock(p []byte) (int, error) {
	s := w.store
	if w.to == nil {
		if err := w.reopen(); err != nil {
			return 0, err
		}
	}
	// By the block before, the namenode knows a call that is repeated.
	request := amendment{method: "addBlock", name: w.name, add: append(s.excluded.encode(), nestedField(previousField, w.lastBlock())...)}
	err := s.retry(func() error {
		reply, err := s.amendments.during(request, func() error {
			_, err := w.to.Write(nil)
			return err
		})
		w.pipeline = field(reply, locatedField)
		return err
	})
	if err != nil {
		return 0, err
	}
	if types := w.pipeline.storageTypes(); types != nil {
		s.pendingStorage.Store(w.pipeline.blockID(), types)
	}
	n, err := w.to.Write(p)
	// The types can't be added to a request that is signed, and a block's token allows no others.
	_, unsent := s.pendingStorage.LoadAndDelete(w.pipeline.blockID())
	if unsent && (err == nil || strings.Contains(err.Error(), "ERROR_ACCESS_TOKEN")) {
		err = unsupportedError("tandem can't follow a storage policy other than HOT where transfers to datanodes are signed or encrypted: " +
			"write to another folder, and use `hdfs mover`")
	}
	return n, err
}

// lastBlock returns its ExtendedBlockProto with its present length, or nil if the file has none.
func (w *hdfsWriter) lastBlock() []byte {
	if w.pipeline == nil {
		return nil
	}
	length := (w.written-1)%w.settings.BlockSize + 1
	return slices.Concat(field(w.pipeline, blockField), numberField(blockLengthField, uint64(length)))
}

func (w *hdfsWriter) reopen() error {
	if err := w.checkName(); err != nil {
		return err
	}
	return w.open(func() (err error) {
		w.to, err = w.client.Append(w.name)
		return err
	})
}

// complete ends the last block and waits until the namenode knows that it is stored.
func (w *hdfsWriter) complete() error {
	const lastField = 3 // of CompleteRequestProto
	if w.to == nil {
		return nil
	}
	defer w.release()
	// The client names the last block only the first time, when the call may not arrive.
	request := amendment{method: "complete", name: w.name, add: nestedField(lastField, w.lastBlock())}
	var pipelineErr error
	err := w.store.retry(func() error {
		_, err := w.store.amendments.during(request, w.to.Close)
		if hdfs.IsErrWritePipelineFailed(err) {
			pipelineErr, err = err, nil
		}
		return err
	})
	return cmp.Or(err, pipelineErr)
}

// abandon looks for a datanode to blame, and frees the client's connection and goroutines.
func (w *hdfsWriter) abandon() {
	w.store.excluded.review(w.pipeline.datanodes(w.store.options.UseDatanodeHostname))
	if w.to != nil {
		w.client.distrustKey()
		_ = w.to.Close() // The write has failed already.
		w.release()
	}
}

func (w *hdfsWriter) Close() error {
	if w.err != nil {
		return w.err
	}
	w.err = w.store.fail("write", w.name, fs.ErrClosed)
	if !w.started {
		return w.store.fail("write", w.name, w.start(true))
	}
	return w.store.fail("write", w.name, w.complete())
}
