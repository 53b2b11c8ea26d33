package filesys

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"
	"time"

	"github.com/colinmarc/hdfs/v2"
)

// How long a call is repeated. The first two count from the start of the outage and
// not of the call, so that a job's attempts and its abort don't each wait anew.
const (
	silencePatience  = 2 * time.Minute // outlasts a failover or a restart
	safeModePatience = 5 * time.Minute // By default it ends 30 s after the datanodes have reported.
	otherPatience    = time.Minute
	leastPatience    = 2 * time.Second
)

// retry calls op until it succeeds, fails for good, or has failed for too long.
func (h *health) retry(op func() error) error {
	start := time.Now()
	var firstSilence, firstSafeMode, firstOther time.Time
	for pause := time.Millisecond; ; pause = min(2*pause, time.Second) {
		err := op()
		if !transient(err) {
			return err
		}
		silentSince, safeModeSince := h.since()
		var overdue bool
		switch {
		case namenodeAway(err):
			overdue = outlasted(silencePatience, &firstSilence, silentSince)
			err = outageError(fmt.Sprintf("%s: %v", h.silent(), cause(err)))
		case thrown(err).starting():
			overdue = outlasted(safeModePatience, &firstSafeMode, safeModeSince)
			err = outageError(fmt.Sprintf("%s: %v", h.inSafeMode(), explainRemote(err)))
		default:
			overdue = outlasted(otherPatience, &firstOther, time.Time{})
		}
		if overdue && time.Since(start) > leastPatience {
			return err
		}
		select {
		case <-h.waiting.Done():
			return err
		case <-time.After(pause):
		}
	}
}

// outlasted reports whether a trouble has lasted too long since a call first met it, or
// since the start of the outage if that is known. It sets first when it is zero.
func outlasted(patience time.Duration, first *time.Time, outage time.Time) bool {
	if first.IsZero() {
		*first = time.Now()
	}
	return time.Since(*first) > patience || !outage.IsZero() && time.Since(outage) > patience
}

// An outageError says that a namenode has been waited for in vain.
type outageError string

func (e outageError) Error() string { return string(e) }

// transient reports whether err may pass. The namenode's own verdicts seldom
// do; all that the network does to a call can.
func transient(err error) bool {
	if reply := thrown(err); reply.exception != "" {
		// A datanode has no replica of a new block until its writer has connected.
		return reply.starting() || reply.threw("RetriableException") || reply.threw("ReplicaNotFoundException")
	}
	if _, waited := errors.AsType[outageError](err); waited {
		return false
	}
	if ignore(err, fs.ErrNotExist, fs.ErrExist, fs.ErrPermission, fs.ErrInvalid, syscall.EISDIR, syscall.ENOTDIR, errors.ErrUnsupported) == nil {
		return false
	}
	// The client flattens a refused login to text.
	_, refusal, found := strings.Cut(err.Error(), "SASL handshake: ")
	return !found || !strings.Contains(refusal, "Exception") && !strings.Contains(refusal, "KRB")
}

// explainRemote gives the start of a Java exception's message, which the client leaves out.
func explainRemote(err error) error {
	reply := thrown(err)
	switch {
	case reply.exception == "":
		return err
	case reply.threw("ParentNotDirectoryException"):
		return syscall.ENOTDIR
	case reply.threw("UnknownCryptoProtocolVersionException"):
		return errEncryptionZone
	}
	message, _, _ := strings.Cut(reply.message, "\n")
	return fmt.Errorf("%s (%s)", message, reply.exception)
}

// namenodeAway reports whether err is a failure to reach the namenode.
func namenodeAway(err error) bool {
	return errors.Is(err, errNamenodeLost) || strings.HasPrefix(cause(err).Error(), "no available namenodes")
}

// A remoteError is an exception that the namenode threw.
type remoteError interface {
	error
	hdfs.Error
}

// thrown returns the exception that err holds, if it holds one.
func thrown(err error) rpcReply {
	remote, ok := errors.AsType[remoteError](err)
	if !ok {
		return rpcReply{}
	}
	return rpcReply{exception: remote.Exception(), message: remote.Message()}
}

// starting reports whether the namenode refuses a call only until it has finished
// starting. Safe mode that an operator or a full disk has turned on doesn't end by itself.
func (r rpcReply) starting() bool {
	return (r.threw("SafeModeException") || r.threw("RetriableException")) &&
		(strings.Contains(r.message, "turned off automatically") || strings.Contains(r.message, "still not started"))
}
