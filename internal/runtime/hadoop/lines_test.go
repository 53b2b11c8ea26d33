package hadoop

import "testing"

func TestAnAddressReachesItsPartition(t *testing.T) {
	for _, partitions := range []int{1, 2, 7, 31, 961, 100_000} {
		for partition := range partitions {
			hash := 0
			for _, digit := range []byte(address(partition, partitions)) {
				hash = 31*hash + int(digit)
			}
			if hash%partitions != partition {
				t.Fatalf("partition %d of %d goes to %d", partition, partitions, hash%partitions)
			}
		}
	}
}
