// Jolt's side of the comparison, behind the C functions that mod.rs declares.

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/ScaledShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <cmath>
#include <vector>

using namespace JPH;

namespace {

constexpr uint MOST_BODIES = 16384;
constexpr float FRAME = 1.0f / 60.0f;

struct World {
    BroadPhaseLayerInterfaceTable layers{1, 1};
    ObjectVsBroadPhaseLayerFilter broad_filter;
    ObjectLayerPairFilter pair_filter;
    PhysicsSystem system;
    TempAllocatorImpl scratch{1 << 22};
    std::vector<ShapeRefC> kit;
    std::vector<Ref<CharacterVirtual>> characters;

    void place(const Shape *shape, const float *offset, Quat rotation) {
        BodyCreationSettings body(shape, RVec3(offset[0], offset[1], offset[2]), rotation, EMotionType::Static, 0);
        system.GetBodyInterfaceNoLock().CreateAndAddBody(body, EActivation::DontActivate);
    }
};

Vec3 vector(const float *parts) { return Vec3(parts[0], parts[1], parts[2]); }

} // namespace

extern "C" {

World *jolt_new() {
    if (Factory::sInstance == nullptr) {
        RegisterDefaultAllocator();
        Factory::sInstance = new Factory();
        RegisterTypes();
    }
    auto *world = new World();
    world->system.Init(MOST_BODIES, 0, 1024, 1024, world->layers, world->broad_filter, world->pair_filter);
    return world;
}

void jolt_free(World *world) { delete world; }

void jolt_add_grid(World *world, const float *heights, uint32 side, float spacing, const float *offset) {
    HeightFieldShapeSettings settings(heights, Vec3::sZero(), Vec3(spacing, 1.0f, spacing), side);
    world->place(settings.Create().Get(), offset, Quat::sIdentity());
}

void jolt_add_to_kit(World *world, const Float3 *positions, size_t vertices, const uint32 *indices, size_t triangles) {
    IndexedTriangleList list;
    for (size_t at = 0; at < 3 * triangles; at += 3) {
        list.emplace_back(indices[at], indices[at + 1], indices[at + 2], 0);
    }
    world->kit.push_back(MeshShapeSettings(VertexList(positions, positions + vertices), list).Create().Get());
}

void jolt_add_prop(World *world, size_t mesh, const float *offset, float yaw, float scale) {
    ShapeRefC shape = new ScaledShape(world->kit.at(mesh), Vec3::sReplicate(scale));
    world->place(shape, offset, Quat::sRotation(Vec3::sAxisY(), yaw));
}

void jolt_finish(World *world) { world->system.OptimizeBroadPhase(); }

// The distance down to the first face that looks up, and its normal; or NaN.
float jolt_cast_down(const World *world, const float *origin, float length, float *normal) {
    RRayCast ray(vector(origin), Vec3(0.0f, -length, 0.0f));
    ClosestHitCollisionCollector<CastRayCollector> found;
    world->system.GetNarrowPhaseQueryNoLock().CastRay(ray, RayCastSettings(), found);
    if (!found.HadHit()) {
        return NAN;
    }
    const Body *body = world->system.GetBodyLockInterfaceNoLock().TryGetBody(found.mHit.mBodyID);
    Vec3 up = body->GetWorldSpaceSurfaceNormal(found.mHit.mSubShapeID2, ray.GetPointOnRay(found.mHit.mFraction));
    up.StoreFloat3(reinterpret_cast<Float3 *>(normal));
    return found.mHit.mFraction * length;
}

bool jolt_any_hit(const World *world, const float *origin, const float *reach) {
    RayCastSettings settings;
    settings.SetBackFaceMode(EBackFaceMode::CollideWithBackFaces);
    AnyHitCollisionCollector<CastRayCollector> found;
    world->system.GetNarrowPhaseQueryNoLock().CastRay(RRayCast(vector(origin), vector(reach)), settings, found);
    return found.HadHit();
}

// Moves each character once, with stairs and sticking to the floor. `sizes` are the radius, the height and the step.
void jolt_advance(World *world, const float *sizes, Float3 *feet, const Float3 *moves, size_t count) {
    if (world->characters.size() < count) {
        CharacterVirtualSettings settings;
        settings.mShape = new CapsuleShape(sizes[1] / 2.0f - sizes[0], sizes[0]);
        settings.mShapeOffset = Vec3(0.0f, sizes[1] / 2.0f, 0.0f);
        settings.mSupportingVolume = Plane(Vec3::sAxisY(), -sizes[0]);
        settings.mMaxSlopeAngle = DegreesToRadians(45.0f);
        while (world->characters.size() < count) {
            world->characters.push_back(new CharacterVirtual(&settings, RVec3::sZero(), Quat::sIdentity(), &world->system));
        }
    }
    CharacterVirtual::ExtendedUpdateSettings update;
    update.mWalkStairsStepUp = Vec3(0.0f, sizes[2], 0.0f);
    update.mStickToFloorStepDown = -update.mWalkStairsStepUp;
    for (size_t at = 0; at < count; ++at) {
        CharacterVirtual &character = *world->characters[at];
        character.SetPosition(RVec3(feet[at]));
        character.SetLinearVelocity(Vec3(moves[at]) / FRAME);
        character.ExtendedUpdate(FRAME, Vec3(0.0f, -9.8f, 0.0f), update, {}, {}, {}, {}, world->scratch);
        character.GetPosition().StoreFloat3(&feet[at]);
    }
}

// False for a character that has never moved.
bool jolt_is_grounded(const World *world, size_t at) {
    return at < world->characters.size() && world->characters[at]->GetGroundState() == CharacterBase::EGroundState::OnGround;
}
}
