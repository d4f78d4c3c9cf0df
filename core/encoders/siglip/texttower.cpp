#include "encoders/siglip/texttower.h"

#include "compute/networks/layers.h"
#include "encoders/siglip/sigliplayers.h"

#include <format>

namespace kindred {

Result<TextTower> TextTower::load(const Weights& weights, int heads)
{
    return guarded([&]() -> Result<TextTower> {
        const WeightReader reader(weights);
        TextTower tower;
        tower.m_weights = weights;
        tower.m_positions =
            toMatrix(reader.tensor("text_model.embeddings.position_embedding.weight"));
        for (int index = 0;
             reader.has(std::format("text_model.encoder.layers.{}.layer_norm1.weight", index));
             ++index) {
            std::ranges::move(blockLayers(heads, siglipBlock(reader, "text_model.", index, heads)),
                              std::back_inserter(tower.m_blocks));
        }
        tower.m_head = {layerOf(Layer::Kind::LayerNorm, reader.norm("text_model.final_layer_norm")),
                        layerOf(Layer::Kind::Linear, reader.dense("text_model.head"))};
        return tower;
    });
}

Result<std::vector<float>> TextTower::embed(std::span<const int> tokens) const
{
    return guarded([&]() -> Result<std::vector<float>> {
        const Tensor vectors =
            WeightReader(m_weights).rowsOf("text_model.embeddings.token_embedding.weight", tokens);
        const Tensor mixed = forward(m_blocks, (vectors + viewOf(m_positions)).unsqueeze(0));
        // The last token stands for the text, even where it is padding.
        return toVector(unitRows(forward(m_head, mixed.select(1, -1))));
    });
}

} // namespace kindred
