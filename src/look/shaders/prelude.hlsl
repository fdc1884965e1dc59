// Put this before Knoll's other shader files to compile them as HLSL. Wrap each texture and its SamplerState in one of
// the two structs.

struct KnollTexture3D {
  Texture3D<float4> image;
  SamplerState state;
};

struct KnollTexture2DArray {
  Texture2DArray<float4> image;
  SamplerState state;
};

#define sampler3D KnollTexture3D
#define sampler2DArray KnollTexture2DArray
#define textureLod(source, place, level) source.image.SampleLevel(source.state, place, level)
#define vec2 float2
#define vec3 float3
#define vec4 float4
#define uvec3 uint3
#define uvec4 uint4
#define mix lerp
#define fract frac
#define inversesqrt rsqrt
#define floatBitsToUint asuint
