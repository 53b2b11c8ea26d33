package secret_test

import (
	"fmt"
	"testing"

	"example.com/tandem/internal/base/secret"
)

func TestConceal(t *testing.T) {
	for text, want := range map[string]string{
		`FROM csv.'s3a://AKIA:hun/ter2@bucket/a'`:                     `FROM csv.'s3a://***@bucket/a'`,
		`Filter url = 's3a://AKIA:hun/te…'`:                           `Filter url = 's3a://***…'`,
		`https://hunter2@host/a`:                                      `https://***@host/a`,
		`hdfs://me:hun@ter2@host:9000/a`:                              `hdfs://***@host:9000/a`,
		`'https://host/a?sv=1&sig=hunter2&X-Amz-Signature=hunter2'`:   `'https://host/a?sv=1&sig=***&X-Amz-Signature=***'`,
		`sc://host:15002/;token=hunter2;user_id=me`:                   `sc://host:15002/;token=***;user_id=me`,
		`OPTIONS (header 'true', PASSWORD 'hun''ter2', sep ',')`:      `OPTIONS (header 'true', PASSWORD '***', sep ',')`,
		`OPTIONS ('fs.s3a.secret.key' = "hunter2")`:                   `OPTIONS ('fs.s3a.secret.key' = '***')`,
		"OPTIONS (`fs.azure.account.key.a`\n 'hun\\'ter2')":           "OPTIONS (`fs.azure.account.key.a`\n '***')",
		`TBLPROPERTIES ('mine' = 'hun)ter2') AS SELECT 1`:             `TBLPROPERTIES (***) AS SELECT 1`,
		"SET fs.s3a.access.key = hun ter2; SELECT 1":                  "SET fs.s3a.access.key = ***; SELECT 1",
		`spark.sql("SET my.token = hunter2"); df.count()`:             `spark.sql("SET my.token = ***"); df.count()`,
		`spark.sql('OPTIONS (password \'hunter2\')')`:                 `spark.sql('OPTIONS (password '***')')`,
		`df.write.option("password", "hunter2").csv("a")`:             `df.write.option("password", '***').csv("a")`,
		`conf.set('spark.hadoop.fs.s3a.session.token', r'hunter2')`:   `conf.set('spark.hadoop.fs.s3a.session.token', '***')`,
		`f(api_key="hunter2", o={"secret": """hunter2"""}).collect()`: `f(api_key='***', o={"secret": '***'}).collect()`,
		`os.environ["AWS_SECRET_ACCESS_KEY"] = "hunter2"`:             `os.environ["AWS_SECRET_ACCESS_KEY"] = '***'`,
		`Filter password#3 = 'hunter2`:                                `Filter password#3 = '***'`,
		`load --password hunter2 -D a.secret=hunter2 in`:              `load --password *** -D a.secret=*** in`,
		`df.filter(F.col("password")=="hunter2").count()`:             `df.filter(F.col("password")=='***').count()`,
		`df.where(df["pwd"].isin("hunter2", "b"))`:                    `df.where(df["pwd"].isin('***'))`,
		`WHERE password NOT IN ('hunter2', 'b') OR a = 'b'`:           `WHERE password NOT IN ('***') OR a = 'b'`,
		`password != 'hunter2' AND password LIKE 'hunter%'`:           `password != '***' AND password LIKE '***'`,
		`WHERE a = 'b' AND 'hunter2' = password`:                      `WHERE a = 'b' AND '***' = password`,
		`Project ['a' AS b, 'hunter2' AS api_key]`:                    `Project ['a' AS b, '***' AS api_key]`,
		`df.filter("'hunter2' = password")`:                           `df.filter("'***' = password")`,
		`os.environ.get("DB_PASSWORD", "hunter2")`:                    `os.environ.get("DB_PASSWORD", '***')`,
		`get(url, auth=("me", "hunter2")).text`:                       `get(url, auth=(***)).text`,
		`Project ['Bearer hunter2hunter2hunter2' AS h]`:               `Project ['Bearer ***' AS h]`,
		"SELECT aes_decrypt(unhex(a),\n'hun)ter2') FROM range(3)":     "SELECT aes_decrypt(***) FROM range(3)",
		`Sort [hex(aes_encrypt(a, hun)ter2, GCM, DEFAULT, , ))]`:      `Sort [hex(aes_encrypt(***))]`,
		`SELECT aes_encrypt(a, 'hunt…`:                                `SELECT aes_encrypt(***`,
	} {
		if got := secret.Conceal(text); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestConcealLeavesOtherText(t *testing.T) {
	for _, text := range []string{
		`hdfs://host:9000/mail/me@home`,
		`file:///mail/me@home`,
		`SELECT token, count(*) FROM a JOIN b ON a.token = b.token WHERE o_orderkey = '5' AND key = 'k'`,
		`df.select("token", "count").groupBy("token").agg(f("a"))`,
		`Tokenizer(max_tokens=5).transform(df.where("tokenizer = 'a'"))`,
	} {
		if got := secret.Conceal(text); got != text {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func TestConcealMessageLeavesTheRestOfATraceback(t *testing.T) {
	const message = `Traceback (most recent call last):
    connect(password=%s, n=1)
    headers = {"token": %s
SyntaxError: unexpected token 'x' from postgres://%s@db/a
`
	got := secret.ConcealMessage(fmt.Sprintf(message, `"hunter2"`, `"""hunter2`, "me:hunter2"))
	if want := fmt.Sprintf(message, "'***'", "'***'", "***"); got != want {
		t.Error(got)
	}
}
