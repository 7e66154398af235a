"""What is compared with what.

To add a comparison, write a client (see client.h), and give it a Runner and a Comparison here. Two runners are compared
on the workloads that both report, so a client that casts `queries.rays` in a batch calls that `ray_closest` too.
"""

import platform
from dataclasses import dataclass, replace

import libraries
from race import Runner, Scene

# A scan, a CAD part, a level of long overlapping triangles, and a landscape.
GENERATED_SCENES = (
    Scene("blob", "blob:70000"),
    Scene("gear", "gear:18000"),
    Scene("level", "level:2200"),
    Scene("terrain", "terrain:1000000"),
)
SMALL_AND_LARGE = (Scene("small", "blob:1000"), Scene("large", "blob:1000000"))

OURS = Runner("opcode", "opcode_client.cpp", libraries.opcode, "float")
OURS_QUANTIZED = replace(OURS, name="opcode, quantized", kind="quantized")
OURS_SSE2 = replace(OURS, simd_level="sse2")
OURS_CALLBACK = replace(OURS, name="opcode with a callback", kind="callback")
OURS_DOUBLES = replace(OURS, name="opcode with doubles", kind="doubles")
OURS_16_BIT = replace(OURS, name="opcode with 16-bit indices", switches=("-DdTRIMESH_16BIT_INDICES=1",))
OURS_COHERENT = replace(OURS, name="opcode with temporal coherence", source="coherence_client.cpp")
OURS_PACKED = Runner("opcode, packed", "batch_client.cpp", libraries.opcode, "packed")
OURS_BATCH = replace(OURS_PACKED, name="opcode in batches", kind="batch")
OURS_THREADS = replace(OURS_PACKED, name="opcode on two threads", kind="threads")
ORIGINAL = replace(OURS, name="original", library=libraries.original)
ORIGINAL_QUANTIZED = replace(ORIGINAL, name="original, quantized", kind="quantized")
ORIGINAL_COHERENT = replace(ORIGINAL, source="coherence_client.cpp")
EMBREE = Runner("Embree", "embree_client.cpp", libraries.embree, "robust")
FCL = Runner("FCL", "fcl_client.cpp", libraries.fcl, "obb")
LOADING = Runner("loading", "loading_client.cpp", libraries.opcode, "load")
BUILDING = replace(LOADING, name="building", kind="build")
STOCK_ODE = Runner("stock ODE", "ode_client.cpp", libraries.stock_ode, "double")
OUR_ODE = replace(STOCK_ODE, name="ODE on opcode", library=libraries.our_ode)


@dataclass(frozen=True)
class Comparison:
    """Gives the summary lines "[subject_]workload peer ratio"."""

    peer: str
    theirs: Runner
    ours: Runner
    subject: str = ""
    brief: bool = False  # whether the summary leaves out the single queries
    own_scenes: tuple[Scene, ...] = ()  # run on these whatever the meshes given, with summary lines for each
    chart_title: str = ""  # if it is to be in the chart
    on_request: bool = False  # whether it runs only when named, by a make target that first builds its libraries

    @property
    def name(self) -> str:
        return self.subject or self.peer


COMPARISONS = [
    Comparison("original", ORIGINAL, OURS, chart_title="Against the original OPCODE"),
    Comparison("original-quantized", ORIGINAL_QUANTIZED, OURS_QUANTIZED),
    Comparison("embree", EMBREE, OURS, chart_title="Against Embree"),
    Comparison("embree", EMBREE, OURS_PACKED, "packed"),
    Comparison("embree", EMBREE, OURS_BATCH, "batch"),
    Comparison("one-thread", OURS_BATCH, OURS_THREADS, "threads"),
    Comparison("fcl", FCL, OURS, chart_title="Against FCL"),
    Comparison("arrays", OURS, OURS_CALLBACK, "callback", brief=True),
    Comparison("arrays", OURS, OURS_16_BIT, "indices16", brief=True),
    Comparison("arrays", OURS, OURS_DOUBLES, "doubles", brief=True),
    Comparison("original", ORIGINAL_COHERENT, OURS_COHERENT, "coherent", own_scenes=SMALL_AND_LARGE),
    Comparison("build", BUILDING, LOADING),
    Comparison("ode", STOCK_ODE, OUR_ODE, on_request=True),
]
if platform.machine().lower() in ("x86_64", "amd64"):
    COMPARISONS.append(Comparison("original", ORIGINAL, OURS_SSE2, "sse2", brief=True))

# What `bench.py scaling` follows as the mesh grows.
SCALING_RUNNERS = (OURS, OURS_QUANTIZED, ORIGINAL, EMBREE)
SCALING_WORKLOADS = {
    "ray_closest": "Closest hit of a ray, ns",
    "sphere": "Sphere, ns",
    "build": "Build, ns a triangle",
    "memory": "Memory, bytes a triangle",
}
