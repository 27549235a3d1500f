# cmake --preset static && cmake --build --preset static
# docker build --file deploy/Dockerfile --tag gcmeter:0.2.0 build/static/bin
FROM scratch
COPY gcmeter /gcmeter
ENTRYPOINT ["/gcmeter"]
