//! The few Embree 4 calls that the comparison needs. The safe wrapper crates have no packet calls.

#![allow(unsafe_code, reason = "Embree is a C library")]

use std::ffi::{c_char, c_void};
use std::ptr::null;
use std::sync::atomic::{AtomicIsize, Ordering};

use crate::common::scenes::MeshScene;

type Handle = *const c_void;
type MemoryMonitor = extern "C" fn(user: Handle, bytes: isize, after: bool) -> bool;

const GEOMETRY_TRIANGLE: u32 = 0;
const GEOMETRY_INSTANCE: u32 = 121;
const FORMAT_FLOAT3X4_COLUMN_MAJOR: u32 = 0x9234;
const BUFFER_INDEX: u32 = 0;
const BUFFER_VERTEX: u32 = 1;
const FORMAT_UINT3: u32 = 0x5003;
const FORMAT_FLOAT3: u32 = 0x9003;
const QUALITY_HIGH: u32 = 2;
const SCENE_ROBUST: u32 = 4;

#[link(name = "embree4")]
unsafe extern "C" {
    fn rtcNewDevice(config: *const c_char) -> Handle;
    fn rtcGetDeviceError(device: Handle) -> u32;
    fn rtcSetDeviceMemoryMonitorFunction(device: Handle, monitor: MemoryMonitor, user: Handle);
    fn rtcReleaseDevice(device: Handle);
    fn rtcNewGeometry(device: Handle, kind: u32) -> Handle;
    fn rtcSetNewGeometryBuffer(
        geometry: Handle,
        kind: u32,
        slot: u32,
        format: u32,
        stride: usize,
        count: usize,
    ) -> *mut c_void;
    fn rtcSetGeometryInstancedScene(geometry: Handle, scene: Handle);
    fn rtcSetGeometryTransform(geometry: Handle, time_step: u32, format: u32, matrix: *const c_void);
    fn rtcCommitGeometry(geometry: Handle);
    fn rtcReleaseGeometry(geometry: Handle);
    fn rtcNewScene(device: Handle) -> Handle;
    fn rtcSetSceneBuildQuality(scene: Handle, quality: u32);
    fn rtcSetSceneFlags(scene: Handle, flags: u32);
    fn rtcAttachGeometry(scene: Handle, geometry: Handle) -> u32;
    fn rtcCommitScene(scene: Handle);
    fn rtcReleaseScene(scene: Handle);
    fn rtcIntersect1(scene: Handle, ray: *mut c_void, arguments: Handle);
    fn rtcIntersect4(valid: *const i32, scene: Handle, rays: *mut c_void, arguments: Handle);
    fn rtcIntersect8(valid: *const i32, scene: Handle, rays: *mut c_void, arguments: Handle);
    fn rtcIntersect16(valid: *const i32, scene: Handle, rays: *mut c_void, arguments: Handle);
    fn rtcOccluded1(scene: Handle, ray: *mut c_void, arguments: Handle);
    fn rtcOccluded4(valid: *const i32, scene: Handle, rays: *mut c_void, arguments: Handle);
    fn rtcOccluded8(valid: *const i32, scene: Handle, rays: *mut c_void, arguments: Handle);
    fn rtcOccluded16(valid: *const i32, scene: Handle, rays: *mut c_void, arguments: Handle);
}

/// `RTCIntersectArguments`, with no context and no callbacks.
#[repr(C)]
struct Arguments {
    flags: u32,
    features: u32,
    unused: [usize; 4],
}

/// `RTCRayHit` for `N` = 1, else `RTCRayHitN`, of a build with the default single level of instances.
#[repr(C, align(64))]
pub struct Packet<const N: usize> {
    origin: [[f32; N]; 3],
    near: [f32; N],
    direction: [[f32; N]; 3],
    time: [f32; N],
    /// The distance of the hit after `intersect`; negative for a blocked ray after `occlude`.
    pub far: [f32; N],
    mask: [u32; N],
    id_and_flags: [[u32; N]; 2],
    pub normal: [[f32; N]; 3],
    barycentrics: [[f32; N]; 2],
    /// Primitive, geometry, instance and instance primitive.
    ids: [[u32; N]; 4],
}

impl<const N: usize> Packet<N> {
    #[inline(always)]
    pub fn new(origin: [[f32; N]; 3], direction: [[f32; N]; 3], far: f32) -> Self {
        Self {
            origin,
            near: [0.0; N],
            direction,
            time: [0.0; N],
            far: [far; N],
            mask: [u32::MAX; N],
            id_and_flags: [[0; N]; 2],
            normal: [[0.0; N]; 3],
            barycentrics: [[0.0; N]; 2],
            ids: [[u32::MAX; N]; 4],
        }
    }
}

#[repr(align(64))]
struct Mask([i32; 16]);

static ALL_VALID: Mask = Mask([-1; 16]);
static BYTES_IN_USE: AtomicIsize = AtomicIsize::new(0);

extern "C" fn count_bytes(_user: Handle, bytes: isize, _after: bool) -> bool {
    BYTES_IN_USE.fetch_add(bytes, Ordering::Relaxed);
    true
}

/// A committed scene.
pub struct Scene {
    device: Handle,
    scene: Handle,
    bytes: usize,
}

/// Calls the entry point for `N` lanes.
macro_rules! cast {
    ($scene:expr, $packet:expr, $arguments:expr, $one:ident, $four:ident, $eight:ident, $sixteen:ident) => {{
        let (valid, rays) = (ALL_VALID.0.as_ptr(), std::ptr::from_mut($packet).cast());
        // SAFETY: the scene is committed and lives until `drop`. `Packet<N>` has the layout of the structure
        // that each arm takes, and it and the mask are aligned to 64. The arguments are null, which asks for
        // the defaults, or outlive the call.
        unsafe {
            match N {
                1 => $one($scene, rays, $arguments),
                4 => $four(valid, $scene, rays, $arguments),
                8 => $eight(valid, $scene, rays, $arguments),
                16 => $sixteen(valid, $scene, rays, $arguments),
                _ => unreachable!("Embree has no packets of {N}"),
            }
        }
    }};
}

impl Scene {
    /// Each mesh stands as it is, or has an instance at each of some offsets.
    pub fn new(parts: &[(&MeshScene, Option<&[[f32; 3]]>)], robust: bool) -> Self {
        let before = BYTES_IN_USE.load(Ordering::Relaxed);
        // SAFETY: every handle comes from Embree and is used before its release; a null one only sets the
        // device's error. A scene keeps its geometries alive, and an instance its scene. The buffers are checked
        // for null, and have room for `count` items of 12 bytes. A matrix is the twelve floats of its format.
        unsafe {
            let device = rtcNewDevice(null());
            assert!(!device.is_null(), "Embree could not start");
            rtcSetDeviceMemoryMonitorFunction(device, count_bytes, null());
            let new_scene = || {
                let scene = rtcNewScene(device);
                rtcSetSceneBuildQuality(scene, QUALITY_HIGH);
                rtcSetSceneFlags(scene, if robust { SCENE_ROBUST } else { 0 });
                scene
            };
            let attach = |scene, geometry| {
                rtcCommitGeometry(geometry);
                rtcAttachGeometry(scene, geometry);
                rtcReleaseGeometry(geometry);
            };
            let scene = new_scene();
            for &(MeshScene { positions, triangles }, offsets) in parts {
                assert!(triangles.as_flattened().iter().all(|&vertex| (vertex as usize) < positions.len()));
                let geometry = rtcNewGeometry(device, GEOMETRY_TRIANGLE);
                let vertices =
                    rtcSetNewGeometryBuffer(geometry, BUFFER_VERTEX, 0, FORMAT_FLOAT3, 12, positions.len());
                let indices =
                    rtcSetNewGeometryBuffer(geometry, BUFFER_INDEX, 0, FORMAT_UINT3, 12, triangles.len());
                assert!(!vertices.is_null() && !indices.is_null(), "Embree could not allocate the mesh");
                vertices.cast::<[f32; 3]>().copy_from_nonoverlapping(positions.as_ptr(), positions.len());
                indices.cast::<[u32; 3]>().copy_from_nonoverlapping(triangles.as_ptr(), triangles.len());
                let Some(offsets) = offsets else {
                    attach(scene, geometry);
                    continue;
                };
                let original = new_scene();
                attach(original, geometry);
                rtcCommitScene(original);
                for &offset in offsets {
                    let matrix = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], offset];
                    let instance = rtcNewGeometry(device, GEOMETRY_INSTANCE);
                    rtcSetGeometryInstancedScene(instance, original);
                    rtcSetGeometryTransform(
                        instance,
                        0,
                        FORMAT_FLOAT3X4_COLUMN_MAJOR,
                        matrix.as_ptr().cast(),
                    );
                    attach(scene, instance);
                }
                rtcReleaseScene(original);
            }
            rtcCommitScene(scene);
            assert_eq!(rtcGetDeviceError(device), 0, "Embree could not build the scene");
            Self { device, scene, bytes: (BYTES_IN_USE.load(Ordering::Relaxed) - before) as usize }
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    #[inline(always)]
    pub fn intersect<const N: usize>(&self, packet: &mut Packet<N>, coherent: bool) {
        let mut given = Arguments { flags: 1 << 16, features: u32::MAX, unused: [0; 4] };
        let arguments = if coherent { (&raw mut given).cast() } else { null() };
        cast!(self.scene, packet, arguments, rtcIntersect1, rtcIntersect4, rtcIntersect8, rtcIntersect16);
    }

    #[inline(always)]
    pub fn occlude<const N: usize>(&self, packet: &mut Packet<N>) {
        cast!(self.scene, packet, null(), rtcOccluded1, rtcOccluded4, rtcOccluded8, rtcOccluded16);
    }
}

impl Drop for Scene {
    fn drop(&mut self) {
        // SAFETY: both handles are owned by this value, and nothing uses them afterwards.
        unsafe {
            rtcReleaseScene(self.scene);
            rtcReleaseDevice(self.device);
        }
    }
}
