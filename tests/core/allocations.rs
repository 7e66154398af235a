//! A warm query allocates nothing, and the library never uses the allocator of the Rust program that it is in.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ffi::c_void;
use std::sync::Once;

use opcode::broadphase::{DynamicTree, NewObject, PairFilter};
use opcode::glam::vec3;
use opcode::{Aabb, Body, List, Model, RayCollider, RayMode, TreeCollider, VolumeCache, VolumeCollider};

use crate::common::*;

thread_local! {
    static GLOBAL_BLOCKS: Cell<usize> = const { Cell::new(0) };
    static LIBRARY_BLOCKS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        GLOBAL_BLOCKS.set(GLOBAL_BLOCKS.get() + 1);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

unsafe extern "C" {
    fn opc_set_allocator(
        allocate: unsafe extern "C" fn(usize, *mut c_void) -> *mut c_void,
        release: unsafe extern "C" fn(*mut c_void, *mut c_void),
        user_data: *mut c_void,
    ) -> i32;
}

unsafe extern "C" fn allocate(size: usize, _: *mut c_void) -> *mut c_void {
    LIBRARY_BLOCKS.set(LIBRARY_BLOCKS.get() + 1);
    // SAFETY: `malloc` accepts any size.
    unsafe { libc::malloc(size) }
}

unsafe extern "C" fn release(block: *mut c_void, _: *mut c_void) {
    // SAFETY: the library gives each block back once.
    unsafe { libc::free(block) }
}

/// The blocks that `work` takes on this thread: from the program's allocator, and from the library's.
fn blocks_taken(work: impl FnOnce()) -> (usize, usize) {
    static INSTALL: Once = Once::new();
    // SAFETY: the functions are `malloc` and `free`.
    INSTALL.call_once(|| assert_eq!(unsafe { opc_set_allocator(allocate, release, std::ptr::null_mut()) }, 0));
    let before = (GLOBAL_BLOCKS.get(), LIBRARY_BLOCKS.get());
    work();
    (GLOBAL_BLOCKS.get() - before.0, LIBRARY_BLOCKS.get() - before.1)
}

#[test]
fn a_warm_query_allocates_nothing() {
    let (mesh, dice) = (TestMesh::ball(7), &mut Dice::new(1));
    let (model, view, pose) = (Model::new(&mesh.view()).unwrap(), mesh.view(), dice.pose(0.01));
    let shapes = [0.01, 0.3, 3.0].map(|size| Shape::scattered(&mesh, size, 2, dice)).concat();
    let (body, mut cache, mut hits, mut pairs) =
        (Body::new(&model, &view), VolumeCache::new(), List::new(), List::new());
    let mut ask_everything = || {
        for (mode, first_contact) in [(RayMode::All, false), (RayMode::Closest, false), (RayMode::First, true)] {
            for shape in &shapes {
                let volumes =
                    VolumeCollider::new().first_contact(first_contact).temporal_coherence(mode != RayMode::All);
                match shape {
                    Shape::Ray(ray, _) => RayCollider::new(mode).collide(ray, &body, &mut hits).unwrap(),
                    _ => volumes.collide(&mut cache, shape.volume().unwrap(), &body).unwrap(),
                };
            }
            TreeCollider::new().first_contact(first_contact).collide(&body, &body.at(&pose), &mut pairs).unwrap();
        }
    };
    let (global, library) = blocks_taken(&mut ask_everything);
    assert!(global == 0 && library > 0);
    at_every_level(|_| assert_eq!(blocks_taken(&mut ask_everything), (0, 0)));
}

/// The slab meets every box and holds none, so as many nodes wait as ever can.
#[test]
fn nor_does_one_that_opens_the_whole_of_a_large_tree() {
    let mesh = TestMesh::terrain(400, 0.5, &mut Dice::new(2));
    let (model, view, mut cache) = (Model::new(&mesh.view()).unwrap(), mesh.view(), VolumeCache::new());
    let (slab, body) = (Aabb::new(vec3(-1e6, -1e6, 0.0), vec3(1e6, 1e6, 0.0)), Body::new(&model, &view));
    let mut ask = || assert!(VolumeCollider::new().collide(&mut cache, slab, &body).unwrap().results > 100_000);
    ask();
    assert_eq!(blocks_taken(ask), (0, 0));
}

#[test]
fn building_and_failing_leave_the_programs_allocator_alone() {
    let mesh = TestMesh::ball(5);
    let (global, library) = blocks_taken(|| {
        for options in every_kind() {
            let mut model = Model::build(&mesh.view(), &options.packed(true).progress(&|_| true)).unwrap();
            model.refit(&mesh.view()).unwrap();
            model.try_clone().unwrap().validate(&mesh.view()).unwrap();
            Model::build(&mesh.view(), &options.progress(&|done| done < 0.5)).unwrap_err();
        }
        let mut tree = DynamicTree::default();
        for &vertex in &mesh.vertices {
            tree.insert(&NewObject::new(Aabb::new(vertex, vertex + 0.05), 0)).unwrap();
        }
        tree.pairs(&PairFilter::default(), &mut List::new()).unwrap();
    });
    assert!(global == 0 && library > 0, "{global} and {library} blocks");
}
