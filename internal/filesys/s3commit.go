package filesys

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
)

// On S3 a job's state is one object, the journal in its workspace. The claim makes it, empty.
// A commit replaces it with its plan, or an abort with its verdict, on condition that it is
// still empty, so one of them wins. The clean-up deletes it last, and nothing makes it again.
//
// Whoever finds a plan carries it out: a commit, a repeated one, or an abort. A process that
// wakes late with an old plan is powerless, because an upload can be completed only once, even
// _SUCCESS is an upload, and each old object is deleted only if it still has its ETag.

const (
	s3JournalVersion = 1
	lockName         = "lock" // in _temporary; holds the name of the job that has the folder
)

// An s3Journal is what a job has decided.
type s3Journal struct {
	Version   int
	Aborted   bool       `json:",omitzero"`
	Overwrite Overwrite  `json:",omitzero"`
	Uploads   []s3Upload `json:",omitempty"`
	Success   s3Upload   `json:",omitzero"`
	// These are the ETags of the old _SUCCESS, and of the old objects that no upload replaces.
	OldSuccess string            `json:",omitzero"`
	Old        map[string]string `json:",omitempty"`
}

func (o Output) journalKey() string { return keyAt(Join(o.workspace(), journalName)) }
func (o Output) lockKey() string    { return keyAt(Join(o.Dir, temporaryName, lockName)) }
func (o Output) successKey() string { return keyAt(Join(o.Dir, SuccessName)) }

// successText starts the content of _SUCCESS, which tells one job's from another's.
func (o Output) successText() []byte {
	job, _ := json.Marshal(o.Job) // A string can't fail.
	return fmt.Appendf(nil, `{"committer": "tandem", "version": 1, "job": %s`, job)
}

func (s s3Store) claim(_ *FS, o Output) error {
	if err := s.checkParent("/" + keyAt(o.Dir)); err != nil {
		return err
	}
	// The commit will need this right, and had better not be the first to miss it.
	if _, err := s.uploads(keyAt(o.workspace()) + "/"); err != nil {
		return fmt.Errorf("list its uploads: %w", cause(err))
	}
	if err := s.write(o.journalKey(), true, writing(nil)); err != nil {
		return err
	}
	if err := s.lock(o); err != nil {
		return errors.Join(err, s.abort(nil, o))
	}
	return nil
}

// lock picks one of the jobs that claim a new folder at once. A job that overwrites just takes the lock.
func (s s3Store) lock(o Output) error {
	exclusive := o.Overwrite == NoOverwrite
	if err := s.write(o.lockKey(), exclusive, writing([]byte(o.Job))); err != nil || !exclusive {
		return err
	}
	// Another job may have come and gone since the folder was found missing.
	files, err := s.list(keyAt(o.Dir))
	if err == nil && len(files) > 1 {
		return fs.ErrExist
	}
	return err
}

// readJournal returns nil, with the ETag to decide by, while the job is open. Once the
// job has ended the error is fs.ErrNotExist.
func (s s3Store) readJournal(o Output) (journal *s3Journal, etag string, err error) {
	text, etag, err := s.get(o.journalKey())
	if err != nil || len(text) == 0 {
		return nil, etag, err
	}
	if json.Unmarshal(text, &journal) != nil || journal == nil || journal.Version != s3JournalVersion {
		return nil, "", fmt.Errorf("%s isn't a journal of version %d: it is damaged, or a newer tandem wrote it", s.path(o.journalKey()), s3JournalVersion)
	}
	if key, found := journal.keyOutside(o); found {
		return nil, "", fmt.Errorf("%s is about %s, so it was copied or moved here in the middle of a commit: remove %s, and write its output again",
			s.path(o.journalKey()), s.path(key), o.Dir)
	}
	return journal, etag, nil
}

// keyOutside returns a key that the plan would change, and that isn't in the output.
func (j *s3Journal) keyOutside(o Output) (key string, found bool) {
	keys := slices.Collect(maps.Keys(j.Old))
	for _, u := range append([]s3Upload{j.Success}, j.Uploads...) {
		keys = append(keys, u.Key)
	}
	for _, key := range keys {
		if key != "" && !Within(key, keyAt(o.Dir)) {
			return key, true
		}
	}
	return "", false
}

// decide returns the job's journal. If there is none yet, it tries to make it the one that propose gives.
func (s s3Store) decide(o Output, propose func() (*s3Journal, error)) (*s3Journal, error) {
	journal, etag, err := s.readJournal(o)
	if journal != nil || err != nil {
		return journal, err
	}
	if journal, err = propose(); err == nil {
		journal.Version = s3JournalVersion
		text, _ := json.Marshal(journal) // Strings and numbers can't fail.
		var options minio.PutObjectOptions
		options.SetMatchETag(etag)
		if err = s.putBytes(o.journalKey(), text, options); err == nil {
			return journal, nil
		}
	}
	// Another's decision may be why this one failed, or the write may have succeeded unseen.
	if journal, _, readErr := s.readJournal(o); journal != nil || readErr != nil {
		return journal, readErr
	}
	return nil, fmt.Errorf("%v", err) //nolint:errorlint // fs.ErrNotExist would say that the job has ended
}

func (s s3Store) commit(f *FS, o Output, winners []string, manifests []Manifest) error {
	journal, err := s.decide(o, func() (*s3Journal, error) { return s.plan(f, o, winners, manifests) })
	if errors.Is(err, fs.ErrNotExist) || err == nil && journal.Aborted {
		return s.outcome(o)
	} else if err != nil {
		return err
	}
	if err := s.carryOut(o, journal); errors.Is(err, errJobEnded) {
		return s.outcome(o)
	} else if err != nil {
		return fmt.Errorf("commit %s: %w", o.Dir, err)
	}
	return s.cleanUp(o, journal)
}

// outcome is the result of a commit that comes after the job's end.
func (s s3Store) outcome(o Output) error {
	text, _, err := s.get(o.successKey())
	if err == nil && !bytes.HasPrefix(text, o.successText()) {
		err = fs.ErrNotExist
	}
	return o.explain(err)
}

func (s s3Store) abort(_ *FS, o Output) error {
	journal, err := s.decide(o, func() (*s3Journal, error) { return &s3Journal{Aborted: true}, nil })
	if ignore(err, fs.ErrNotExist) != nil {
		return err
	} else if journal == nil || journal.Aborted {
		return s.cleanUp(o, journal)
	}
	err = ignore(s.carryOut(o, journal), errJobEnded)
	if err != nil && journal.Overwrite == NoOverwrite {
		err = s.takeBack(journal)
	} else if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%s is half replaced, and can't be made whole: %s; remove it, or remove its %s and write the same output again",
			o.Dir, err.Error(), temporaryName)
	}
	if err != nil {
		return err
	}
	return s.cleanUp(o, journal)
}

// plan checks the winners' files, and makes everything that the commit will publish an open upload.
func (s s3Store) plan(f *FS, o Output, winners []string, manifests []Manifest) (*s3Journal, error) {
	uploads, err := s.winnersUploads(o, winners)
	if err != nil {
		return nil, fmt.Errorf("commit %s: %w", o.Dir, err)
	}
	prefix, written := keyAt(o.Dir)+"/", Manifest{}
	for _, u := range uploads {
		name := strings.TrimPrefix(u.Key, prefix)
		if _, twice := written[name]; twice {
			return nil, errWouldOverwrite(s.path(u.Key))
		}
		written[name] = u.Size
	}
	if err := o.checkSizes(written, manifests); err != nil {
		return nil, err
	} else if err := s.checkStillOpen(prefix, uploads); err != nil {
		return nil, err
	}
	journal := &s3Journal{Overwrite: o.Overwrite, Uploads: uploads, Old: map[string]string{}}
	old, err := s.inTheWay(f, o, written)
	if err != nil {
		return nil, err
	}
	for _, object := range old {
		_, replaced := written[strings.TrimPrefix(object.Key, prefix)]
		switch {
		case (o.Overwrite == NoOverwrite || o.Overwrite == Append) && replaced:
			return nil, errWouldOverwrite(s.path(object.Key))
		case o.Overwrite == NoOverwrite || replaced:
		case object.Key == o.successKey():
			journal.OldSuccess = object.ETag
		default:
			journal.Old[object.Key] = object.ETag
		}
	}
	// The random text keeps the ETag apart from that of an earlier job of the same name.
	text := fmt.Appendf(o.successText(), ", \"commit\": %q}\n", rand.Text())
	journal.Success, err = s.stage(o, SuccessName, func(u *s3Upload) error { return s.addPart(u, spoolOf(text)) })
	return journal, err
}

func errWouldOverwrite(path string) error {
	return fmt.Errorf("%s would be overwritten: two tasks wrote a file of that name, or it is someone else's", path)
}

// winnersUploads returns the uploads that the winners have recorded, and makes one of each
// object that lies in a winner's folder.
func (s s3Store) winnersUploads(o Output, winners []string) ([]s3Upload, error) {
	workspace := keyAt(o.workspace()) + "/"
	objects, err := s.under(workspace)
	if err != nil {
		return nil, err
	}
	won := map[string]bool{}
	for _, winner := range winners {
		won[path.Base(o.AttemptDir(winner))] = true
	}
	uploads := make([]s3Upload, len(objects))
	err = inParallel(objects, func(i int, object minio.ObjectInfo) (err error) {
		rest, isRecord := strings.CutPrefix(strings.TrimPrefix(object.Key, workspace), recordsName+"/")
		switch attempt, name, _ := strings.Cut(rest, "/"); {
		case !won[attempt] || strings.HasSuffix(rest, "/") || isRecord && object.Size == 0:
		case isRecord:
			var text []byte
			if text, _, err = s.get(object.Key); err == nil {
				err = json.Unmarshal(text, &uploads[i])
			}
		case name == SuccessName || strings.HasPrefix(name, temporaryName+"/"):
			err = errWouldOverwrite(Join(o.Dir, name))
		default:
			uploads[i], err = s.stage(o, name, func(u *s3Upload) error { return s.copyParts(u, s.describe(object)) })
		}
		return err
	})
	return slices.DeleteFunc(uploads, func(u s3Upload) bool { return u.ID == "" }), err
}

// stage makes an upload of the commit's own.
func (s s3Store) stage(o Output, name string, fill func(*s3Upload) error) (s3Upload, error) {
	u := newUpload(keyAt(Join(o.Dir, name)))
	file := pendingFile{s, o, o.recordPrefix("commit-"+u.Token) + name}
	err := file.begin(&u)
	if err == nil {
		err = fill(&u)
	}
	return u, file.end(u, err)
}

// checkStillOpen finds, while the old output is untouched, an upload that something has aborted.
func (s s3Store) checkStillOpen(prefix string, uploads []s3Upload) error {
	listed, err := s.uploads(prefix)
	if err != nil {
		return err
	}
	open := map[string]bool{}
	for _, u := range listed {
		open[u.UploadID] = true
	}
	return inParallel(uploads, func(_ int, u s3Upload) error {
		if open[u.ID] {
			return nil
		}
		// Not every server lists uploads by a prefix.
		err := s.call("find the upload of", u.Key, func(ctx context.Context, client *minio.Core) error {
			parts, err := client.ListObjectParts(ctx, s.bucket, u.Key, u.ID, 0, 1)
			if err == nil && len(parts.ObjectParts) == 0 {
				return minio.ErrorResponse{Code: minio.NoSuchUpload}
			}
			return err
		})
		if errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s is gone: something aborted its upload before it was committed, so run the job again", s.path(u.Key))
		}
		return err
	})
}

// inTheWay returns the objects that an overwriting job replaces, or all that another job finds in its folder.
func (s s3Store) inTheWay(f *FS, o Output, written Manifest) (objects []minio.ObjectInfo, err error) {
	prefix := keyAt(o.Dir) + "/"
	var names []string
	if o.Overwrite != NoOverwrite {
		if names, err = o.replaced(f, written); err != nil {
			return nil, err
		}
	}
	if o.Overwrite == Append {
		names = slices.AppendSeq(names, maps.Keys(written)) // The plan refuses any of these that is there.
	}
	if !o.Overwrite.keepsFiles() {
		objects, err = s.under(prefix)
		return slices.DeleteFunc(objects, func(object minio.ObjectInfo) bool {
			return object.Key == prefix || strings.HasPrefix(object.Key, prefix+temporaryName+"/")
		}), err
	}
	found := make([][]minio.ObjectInfo, len(names))
	err = inParallel(names, func(i int, name string) (err error) {
		if found[i], err = s.under(prefix + name + "/"); err == nil && len(found[i]) == 0 {
			file, err := s.head(prefix + name)
			if err == nil {
				found[i] = append(found[i], file)
			}
			return ignore(err, fs.ErrNotExist)
		}
		return err
	})
	return slices.Concat(found...), err
}

// errJobEnded says that another process has carried a plan out, and cleaned up.
var errJobEnded = errors.New("the job has ended")

// carryOut publishes a plan's uploads, deletes the old objects, and publishes _SUCCESS.
func (s s3Store) carryOut(o Output, journal *s3Journal) error {
	if done, err := s.published(journal.Success); done || err != nil {
		return err
	}
	// The journal is looked for again before old objects go, in case a server ignores If-Match.
	stillOurs := func() error {
		_, err := s.head(o.journalKey())
		if errors.Is(err, fs.ErrNotExist) {
			return errJobEnded
		}
		return err
	}
	publish := func(_ int, u s3Upload) error {
		err := s.complete(u, false)
		// An upload that another process is completing may be gone before its object is there.
		for pause := 100 * time.Millisecond; errors.Is(err, fs.ErrNotExist) && pause < time.Second; pause *= 2 {
			if err := errors.Join(s.wait(pause), stillOurs()); err != nil {
				return err
			}
			err = s.confirm(u, err)
		}
		return err
	}
	if journal.OldSuccess != "" {
		if err := s.delete(o.successKey(), journal.OldSuccess); err != nil {
			return err
		}
	}
	if err := inParallel(journal.Uploads, publish); err != nil {
		return err
	}
	for keys := range slices.Chunk(slices.Sorted(maps.Keys(journal.Old)), 8*parallelRequests) {
		if err := stillOurs(); err != nil {
			return err
		}
		err := inParallel(keys, func(_ int, key string) error {
			if strings.HasSuffix(key, "/") {
				return s.delete(key, "") // A marker holds nothing.
			}
			return s.delete(key, journal.Old[key])
		})
		if err != nil {
			return err
		}
	}
	return publish(0, journal.Success)
}

// takeBack removes what a plan that can't be carried out has published in a new folder.
func (s s3Store) takeBack(journal *s3Journal) error {
	if err := s.abortUpload(journal.Success.Key, journal.Success.ID); err != nil {
		return err
	}
	if done, err := s.published(journal.Success); done || err != nil {
		return err
	}
	return inParallel(journal.Uploads, func(_ int, u s3Upload) error {
		if err := s.abortUpload(u.Key, u.ID); err != nil {
			return err
		}
		if ours, err := s.published(u); !ours {
			return err
		}
		return s.delete(u.Key, "")
	})
}
