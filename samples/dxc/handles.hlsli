// The engine's header. No shader names a heap itself: each goes through these handles.
#pragma once

template <typename View>
struct Handle
{
    uint id;

    View Get()
    {
        View view = ResourceDescriptorHeap[id];
        return view;
    }

    View GetVarying()
    {
        View view = ResourceDescriptorHeap[NonUniformResourceIndex(id)];
        return view;
    }
};

SamplerState FetchSampler(uint slot)
{
    SamplerState state = SamplerDescriptorHeap[slot];
    return state;
}

typedef Handle<Texture2D<float4> > TextureHandle;

struct Material
{
    TextureHandle albedo;
    TextureHandle normal;
    TextureHandle emissive;
    TextureHandle roughness;
    uint residency;
};
