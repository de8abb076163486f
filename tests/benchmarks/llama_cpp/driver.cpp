// Evaluates each node of a prefix tree once with llama.cpp, in float32 on the CPU.
//
// Usage: driver MODEL THREADS BATCH FLASH_ATTENTION < TREE
// TREE has a line for each node, depth first: its token, its position, the number of tokens to
// be scored after it, and those tokens. The output's first line gives the seconds in all and the
// seconds of the log-softmax. Each further line is a scored token's log-probability.

#include <llama.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <vector>

struct Node {
    llama_token token;
    llama_pos position;
    std::vector<llama_token> targets;
    std::vector<float> scores;
};

[[noreturn]] static void fail(const char *reason) {
    std::fprintf(stderr, "%s\n", reason);
    std::exit(1);
}

static double now() {
    const auto time = std::chrono::steady_clock::now().time_since_epoch();
    return std::chrono::duration<double>(time).count();
}

static std::vector<Node> read_tree() {
    std::vector<Node> nodes;
    Node node;
    size_t count;
    while (std::cin >> node.token >> node.position >> count) {
        node.targets.resize(count);
        for (llama_token &target : node.targets) std::cin >> target;
        nodes.push_back(node);
    }
    return nodes;
}

// Fills the batch from `nodes`, with a sequence for each branch. A node is one token that belongs
// to every sequence below it. Sequence 0 comes in holding the first node's ancestors, and the
// others take what they share of those: in a unified cache that copies no keys or values.
static void fill(llama_batch &batch, const Node *nodes, int count, llama_memory_t memory) {
    std::vector<int> path;
    llama_seq_id sequence = 0;
    for (int row = 0; row < count; row++) {
        const Node &node = nodes[row];
        batch.token[row] = node.token;
        batch.pos[row] = node.position;
        batch.logits[row] = !node.targets.empty();
        batch.n_seq_id[row] = 0;
        while (!path.empty() && batch.pos[path.back()] >= node.position) path.pop_back();
        path.push_back(row);
        if (row + 1 == count || nodes[row + 1].position <= node.position) {
            for (int above : path) batch.seq_id[above][batch.n_seq_id[above]++] = sequence;
            if (sequence > 0) llama_memory_seq_cp(memory, 0, sequence, 0, batch.pos[path[0]]);
            sequence++;
        }
    }
    batch.n_tokens = count;
}

// Leaves only the next node's ancestors in the cache, as sequence 0, so that attention stays short.
static void keep_ancestors(const llama_batch &batch, const Node &next, llama_memory_t memory) {
    const llama_seq_id last = batch.seq_id[batch.n_tokens - 1][0];
    llama_memory_seq_keep(memory, last);
    llama_memory_seq_rm(memory, last, next.position, -1);
    llama_memory_seq_cp(memory, last, 0, -1, -1);
    llama_memory_seq_keep(memory, 0);
}

// The most branches in any batch, which is the number of sequences that the context needs.
static int most_branches(const std::vector<Node> &nodes, int size) {
    int most = 1, branches = 1;
    for (size_t at = 1; at < nodes.size(); at++) {
        branches = at % size ? branches + (nodes[at].position <= nodes[at - 1].position) : 1;
        most = std::max(most, branches);
    }
    return most;
}

// With -ffast-math the compiler vectorises both loops, the exponential included.
static float log_sum_exp(const float *logits, int count) {
    float largest = logits[0], sum = 0;
    for (int at = 0; at < count; at++) largest = std::fmax(largest, logits[at]);
    for (int at = 0; at < count; at++) sum += std::exp(logits[at] - largest);
    return largest + std::log(sum);
}

static void score(Node *nodes, int count, llama_context *context, int vocabulary, int threads) {
    std::vector<const float *> logits(count);
    for (int row = 0; row < count; row++) {
        if (!nodes[row].targets.empty()) logits[row] = llama_get_logits_ith(context, row);
    }
#pragma omp parallel for num_threads(threads)
    for (int row = 0; row < count; row++) {
        if (!logits[row]) continue;
        const float total = log_sum_exp(logits[row], vocabulary);
        for (llama_token target : nodes[row].targets) {
            nodes[row].scores.push_back(logits[row][target] - total);
        }
    }
}

int main(int argc, char **argv) {
    if (argc != 5) fail("Usage: driver MODEL THREADS BATCH FLASH_ATTENTION < TREE");
    const int threads = std::atoi(argv[2]), size = std::atoi(argv[3]), flash = std::atoi(argv[4]);
    std::vector<Node> nodes = read_tree();
    const int total = nodes.size();
    llama_pos deepest = 0;
    for (const Node &node : nodes) deepest = std::max(deepest, node.position);

    llama_backend_init();
    ggml_backend_dev_t no_gpus[] = {nullptr};
    llama_model_params loading = llama_model_default_params();
    loading.devices = no_gpus;
    llama_model *model = llama_model_load_from_file(argv[1], loading);
    if (!model) fail("The model could not be loaded.");
    const int vocabulary = llama_vocab_n_tokens(llama_model_get_vocab(model));

    llama_context_params settings = llama_context_default_params();
    settings.n_ctx = deepest + size;
    settings.n_batch = settings.n_ubatch = size;
    settings.n_seq_max = most_branches(nodes, size);
    settings.n_threads = settings.n_threads_batch = threads;
    settings.kv_unified = true;
    settings.type_k = settings.type_v = GGML_TYPE_F32;
    settings.flash_attn_type = flash ? LLAMA_FLASH_ATTN_TYPE_ENABLED : LLAMA_FLASH_ATTN_TYPE_DISABLED;
    llama_context *context = llama_init_from_model(model, settings);
    if (!context) fail("The context could not be made.");
    llama_memory_t memory = llama_get_memory(context);
    llama_batch batch = llama_batch_init(size, 0, settings.n_seq_max);

    const auto evaluate = [&](int start) {
        fill(batch, &nodes[start], std::min(size, total - start), memory);
        if (llama_decode(context, batch)) fail("A batch could not be evaluated.");
        llama_synchronize(context);
    };

    // The first pass maps the weights and touches the buffers, which is part of loading.
    evaluate(0);
    llama_memory_clear(memory, false);

    const double started = now();
    double softmax = 0;
    for (int start = 0; start < total; start += size) {
        evaluate(start);
        const double evaluated = now();
        score(&nodes[start], batch.n_tokens, context, vocabulary, threads);
        softmax += now() - evaluated;
        if (start + size < total) keep_ancestors(batch, nodes[start + size], memory);
    }
    std::printf("%f %f\n", now() - started, softmax);
    for (const Node &node : nodes) {
        for (float value : node.scores) std::printf("%.9g\n", value);
    }

    llama_batch_free(batch);
    llama_free(context);
    llama_model_free(model);
}
