package filesys

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"syscall"

	"github.com/colinmarc/hdfs/v2"
	"google.golang.org/protobuf/encoding/protowire"
)

// hdfsStore is one HDFS cluster. It repeats a call whose reply was lost, having
// made sure that repeating does no harm.
type hdfsStore struct {
	*connection
	fs *FS // whose settings new files get
}

// call retries op, and names the whole path in its error.
func (s hdfsStore) call(verb, name string, op func() error) error {
	return s.fail(verb, name, s.retry(op))
}

func (s hdfsStore) fail(verb, name string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: verb, Path: s.root + name, Err: explainRemote(cause(err))}
}

func status(info fs.FileInfo) *hdfs.FileStatus { return info.Sys().(*hdfs.FileStatus) }

func (s hdfsStore) describe(name string, info fs.FileInfo) File {
	return File{
		Path: s.root + name, Size: info.Size(), ModTime: info.ModTime().UTC(),
		Dir: info.IsDir(), BlockSize: int64(status(info).GetBlocksize()),
	}
}

func (s hdfsStore) info(name string) (info fs.FileInfo, err error) {
	err = s.call("stat", name, func() error {
		info, err = s.client.Stat(name)
		return err
	})
	return info, err
}

func (s hdfsStore) stat(name string) (File, error) {
	info, err := s.info(name)
	if err != nil {
		return File{}, err
	}
	return s.describe(name, info), nil
}

func (s hdfsStore) list(name string) (files []File, err error) {
	if err := s.mounts.refuseTree(name); err != nil {
		return nil, err
	}
	err = s.call("list", name, func() error {
		dir, err := s.client.Open(name)
		if err != nil {
			return err
		}
		if !dir.Stat().IsDir() {
			return syscall.ENOTDIR
		}
		infos, err := dir.Readdir(0)
		for _, info := range infos {
			files = append(files, s.describe(path.Join(name, info.Name()), info))
		}
		return err
	})
	return files, err
}

// newFiles returns the settings of new files, with the defaults filled in.
func (s hdfsStore) newFiles() (settings FileSettings, umask fs.FileMode, err error) {
	settings, err = s.fs.settingsAt(s.root)
	settings = settings.or(FileSettings{s.defaults.Replication, s.defaults.BlockSize, "022"})
	umask, _ = parseUmask(settings.Umask) // It was checked when it was read.
	return settings, umask, err
}

// unmasked encodes the mode that counts in a folder with a default ACL, which takes the umask's place.
func unmasked(field protowire.Number, mode fs.FileMode) []byte {
	const bitsField = 1 // of FsPermissionProto
	return nestedField(field, numberField(bitsField, uint64(mode)))
}

func (s hdfsStore) mkdir(name string, mode fs.FileMode) error {
	const unmaskedField = 4 // of MkdirsRequestProto
	_, umask, err := s.newFiles()
	if err != nil {
		return err
	}
	again := false
	return s.call("mkdir", name, func() error {
		_, err := s.amendments.during(amendment{method: "mkdirs", name: name, add: unmasked(unmaskedField, mode)}, func() error {
			return s.client.Mkdir(name, mode&^umask)
		})
		if again {
			return ignore(err, fs.ErrExist)
		}
		again = true
		return err
	})
}

// identify returns the number that a file keeps through renames, or 0 if there is no file.
func (s hdfsStore) identify(name string) (uint64, error) {
	info, err := s.client.Stat(name)
	if err != nil {
		return 0, ignore(err, fs.ErrNotExist)
	}
	return status(info).GetFileId(), nil
}

// once applies op to the file that is at name now, and never to a later one of
// that name. If the file is gone after a lost reply, gone says whether op did it.
func (s hdfsStore) once(verb, name string, op func() error, gone func(id uint64) error) error {
	var first uint64
	return s.call(verb, name, func() error {
		id, err := s.identify(name)
		switch {
		case err != nil:
			return err
		case first != 0 && id != first:
			return gone(first)
		case id == 0:
			return fs.ErrNotExist
		}
		first = id
		return op()
	})
}

func (s hdfsStore) rename(from, to string) error { return s.renameWith(from, to, nil) }

// renameWith adds encoded fields to the request.
func (s hdfsStore) renameWith(from, to string, options []byte) error {
	if err := cmp.Or(s.mounts.refuseTree(from), s.mounts.refuseTree(to)); err != nil {
		return err
	}
	rename := func() error {
		_, err := s.amendments.during(amendment{method: "rename2", name: from, add: options}, func() error { return s.client.Rename(from, to) })
		return err
	}
	return s.once("rename", from, rename, func(id uint64) error {
		arrived, err := s.identify(to)
		if err == nil && arrived != id {
			return fs.ErrNotExist
		}
		return err
	})
}

func (s hdfsStore) remove(name string) error {
	if err := s.mounts.refuseTree(name); err != nil {
		return err
	}
	return s.once("remove", name, func() error { return s.client.Remove(name) }, func(uint64) error { return nil })
}

func (s hdfsStore) removeAll(name string) error {
	if err := s.mounts.refuseTree(name); err != nil {
		return err
	}
	err := s.once("remove", name, func() error { return s.client.RemoveAll(name) }, func(uint64) error { return nil })
	return ignore(err, fs.ErrNotExist)
}

type unsupportedError string

func (e unsupportedError) Error() string { return string(e) }
func (unsupportedError) Unwrap() error   { return errors.ErrUnsupported }

const errEncryptionZone = unsupportedError("tandem can't read or write files in an encryption zone")

// refuseEncoded stops the client from taking a file's raw blocks for its content.
func refuseEncoded(info fs.FileInfo) error {
	if status(info).GetEcPolicy() != nil {
		return unsupportedError("tandem can't read or write erasure-coded files: use a replicated folder")
	}
	if status(info).GetFileEncryptionInfo() != nil {
		return errEncryptionZone
	}
	return nil
}
