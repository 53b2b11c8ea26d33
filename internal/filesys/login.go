package filesys

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/user"
	"strings"

	"github.com/colinmarc/hdfs/v2"
	"github.com/colinmarc/hdfs/v2/hadoopconf"
	kerberos "github.com/jcmturner/gokrb5/v8/client"
	"github.com/jcmturner/gokrb5/v8/config"
	"github.com/jcmturner/gokrb5/v8/credentials"
	"github.com/jcmturner/gokrb5/v8/keytab"
)

// UsesKerberos reports whether Hadoop's configuration asks for it.
func (f *FS) UsesKerberos() (bool, error) {
	conf, err := f.clusters.conf()
	return strings.EqualFold(conf["hadoop.security.authentication"], "kerberos"), err
}

// login returns the client's options, with who it is: a name, or a Kerberos principal.
func login(conf hadoopConf, options Options) (hdfs.ClientOptions, error) {
	// The client panics at a default file system that isn't a URL, and has no use for it here.
	given := maps.Clone(conf)
	maps.DeleteFunc(given, func(key, _ string) bool { return strings.Contains(key, "fs.default") })
	client := hdfs.ClientOptionsFromConf(hadoopconf.HadoopConf(given))
	if client.KerberosClient == nil {
		client.User = cmp.Or(options.User, os.Getenv("HADOOP_USER_NAME"))
		if client.User != "" {
			return client, nil
		}
		current, err := user.Current()
		if err != nil {
			return client, fmt.Errorf("set HADOOP_USER_NAME, since this process's user has no name: %w", err)
		}
		client.User = current.Username
		return client, nil
	}
	if protection := cmp.Or(conf["hadoop.rpc.protection"], "authentication"); !strings.EqualFold(protection, "authentication") {
		return client, conf.refuse("hadoop.rpc.protection", "authentication: tandem's HDFS client can't sign or encrypt its calls to the namenode")
	}
	if client.KerberosServicePrincipleName == "" {
		return client, conf.refuse("dfs.namenode.kerberos.principal", "the namenode's principal, such as nn/_HOST@EXAMPLE.COM")
	}
	var err error
	if client.KerberosClient, err = kerberosLogin(options); err != nil {
		return client, fmt.Errorf("log in with Kerberos (run kinit, or configure a keytab): %w", err)
	}
	return client, nil
}

func kerberosLogin(options Options) (*kerberos.Client, error) {
	settings, err := config.Load(cmp.Or(os.Getenv("KRB5_CONFIG"), "/etc/krb5.conf"))
	if _, harmless := errors.AsType[config.UnsupportedDirective](err); err != nil && !harmless {
		return nil, err
	}
	if options.Keytab == "" {
		name := cmp.Or(os.Getenv("KRB5CCNAME"), fmt.Sprint("/tmp/krb5cc_", os.Getuid()))
		tickets, err := credentials.LoadCCache(strings.TrimPrefix(name, "FILE:"))
		if err != nil {
			return nil, fmt.Errorf("the ticket cache, which must be a file: %w", err)
		}
		return kerberos.NewFromCCache(tickets, settings)
	}
	keys, err := keytab.Load(options.Keytab)
	if err != nil || len(keys.Entries) == 0 {
		// The library's own message can quote the keys.
		return nil, fmt.Errorf("%s can't be read as a keytab", options.Keytab)
	}
	first := keys.Entries[0].Principal
	name, realm, _ := strings.Cut(cmp.Or(options.User, strings.Join(first.Components, "/")), "@")
	client := kerberos.NewWithKeytab(name, cmp.Or(realm, first.Realm), keys, settings, kerberos.DisablePAFXFAST(true))
	return client, client.Login()
}
