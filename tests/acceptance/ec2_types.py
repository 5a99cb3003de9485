"""moto's record of DescribeInstanceTypes, which shares nothing with nodebounds' own table."""

import functools
import gzip
import json

from acceptance import sandbox
from acceptance.gauge import Machine


@functools.cache
def ec2_types():
    pattern = "acceptance/lib/python*/site-packages/moto/ec2/resources/instance_types.json.gz"
    with gzip.open(min(sandbox.TOOLS.glob(pattern))) as file:
        return {
            name: Machine(
                facts["VCpuInfo"]["DefaultVCpus"],
                facts["MemoryInfo"]["SizeInMiB"] / 1024,
                tuple(facts["ProcessorInfo"]["SupportedArchitectures"]),
            )
            for name, facts in json.load(file).items()
        }
